import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "../node/scratch.ts";

const script = fileURLToPath(new URL("../../scripts/check-layers.js", import.meta.url));

function check(sources) {
  const path = scratch();
  for (const [name, source] of Object.entries(sources)) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), source);
  }
  return { path, ...spawnSync(process.execPath, [script, path()], { encoding: "utf8" }) };
}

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
  const files = { ...good, ...bad };
  const { path, status, stderr } = check(files);
  expect(status).toBe(1);
  expect(Object.keys(files).filter((name) => stderr.includes(path(name)))).toEqual(Object.keys(bad));
});

test("it names each circle of imports, even of types, but not two ways to one file", () => {
  const { status, stderr } = check({
    "nn/a.ts": 'import "./b.ts"; import "./c.ts";',
    "nn/b.ts": 'import "./c.ts";',
    "nn/c.ts": "",
    "text/a.ts": 'import type { B } from "./deep/b.ts"; import "../nn/a.ts";',
    "text/deep/b.ts": 'export * from "../c.ts";',
    "text/c.ts": 'await import("./a.ts");',
    "trees/a.ts": 'type B = import("./b.ts").B;',
    "trees/b.ts": 'export type { A } from "./a.ts";',
  });
  expect([status, stderr.replaceAll("\\", "/").match(/(?<=circle: ).*\.ts/g)]).toEqual([
    1,
    ["text/a.ts → text/deep/b.ts → text/c.ts → text/a.ts", "trees/a.ts → trees/b.ts → trees/a.ts"],
  ]);
});
