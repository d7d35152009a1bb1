import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";

const script = fileURLToPath(new URL("../../scripts/check-layers.js", import.meta.url));

test("the layer check names the files that break a rule, and no others", () => {
  const good = {
    "models/tagger/a.ts": 'import "../../nn/a.ts"; import "../b.ts"; import "zod"; // import "node:fs";',
    "cli/c.ts": 'import "../entries/index.ts"; import "../node/a.ts"; import "../server/server.ts";',
    "node/a.ts": 'import "node:fs";',
  };
  const bad = {
    "browser/a.ts": 'export * from "../node/a.ts";',
    "cli/a.ts": 'import "../pipeline/parser.ts";',
    "cli/b.ts": 'import "../server/app.ts";',
    "decode/a.ts": 'import type { A } from "../nn/a.ts";',
    "entries/browser.ts": 'import "node:fs";',
    "formats/a.ts": 'const { open } = await import("fs/promises");',
    "utils/a.ts": "",
  };
  const path = scratch();
  const files = Object.entries({ ...good, ...bad });
  for (const [name, source] of files) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), source);
  }
  const { status, stderr } = spawnSync(process.execPath, [script, path()], { encoding: "utf8" });
  expect(status).toBe(1);
  expect(files.map(([name]) => name).filter((name) => stderr.includes(path(name)))).toEqual(Object.keys(bad));
});
