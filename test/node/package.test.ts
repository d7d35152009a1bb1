import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build } from "tsdown";
import { expect, test } from "vitest";
import { scratch } from "./scratch.ts";

test.each(["cjs", "esm"])("an application that is bundled as %s is told what to mark external", async (format) => {
  const library = JSON.stringify(fileURLToPath(new URL("../../dist/index.js", import.meta.url)));
  const path = scratch({ "app.js": `import { loadParser } from ${library}; loadParser();` });
  const options = { config: false, cwd: path(), logLevel: "silent", fixedExtension: true, shims: false };
  await build({ ...options, entry: path("app.js"), outDir: path("out"), format });
  const { stderr } = spawnSync(process.execPath, [path(`out/app.${format === "cjs" ? "cjs" : "mjs"}`)]);
  expect(String(stderr)).toContain("Mark rootward as external");
});
