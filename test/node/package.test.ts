import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { build } from "tsdown";
import { expect, test } from "vitest";
import { scratch } from "./scratch.ts";

const inPackage = (file) => JSON.stringify(fileURLToPath(new URL(`../../${file}`, import.meta.url)));

/** Threads start by the length of a text, as the last test shows of this one, and long words are quick to parse. */
const LONG_TEXT = JSON.stringify(`We sail to ${"Llanfair".repeat(25)}.\n\n`.repeat(250));

test.each(["cjs", "esm"])(
  "an application that is bundled as %s parses with a model's path, and is otherwise told what to mark external",
  async (format) => {
    const path = scratch({
      "app.js": `import { loadParser } from ${inPackage("dist/index.js")};
      loadParser(${inPackage("models/english.safetensors")}).then(async (parser) => {
        let sentences = 0;
        for await (const sentence of parser.parseStream(${LONG_TEXT})) sentences += sentence.words[0].head === 2;
        console.log(parser.info.backend.name, sentences);
        return loadParser();
      });`,
    });
    const options = { config: false, cwd: path(), logLevel: "silent", fixedExtension: true, shims: false };
    await build({ ...options, entry: path("app.js"), outDir: path("out"), format });
    const { stdout, stderr } = spawnSync(process.execPath, [path(`out/app.${format === "cjs" ? "cjs" : "mjs"}`)]);
    expect(String(stdout)).toBe("wasm 250\n");
    expect(String(stderr)).toContain("Mark rootward as external");
  },
);

test("a bundle that cannot even load the pool is told the same when it asks for threads", async () => {
  const path = scratch({
    "app.js": `import { loadParser } from ${inPackage("dist/index.js")};
    const parser = await loadParser(${inPackage("models/english.safetensors")});
    for await (const sentence of parser.parseStream(${LONG_TEXT}, { threads: 2 }));`,
  });
  const options = { config: false, cwd: path(), logLevel: "silent", fixedExtension: true, external: ["piscina"] };
  await build({ ...options, entry: path("app.js"), outDir: path("out") });
  expect(String(spawnSync(process.execPath, [path("out/app.mjs")]).stderr)).toContain("Mark rootward as external");
});
