// What an app's bundle holds of the readers, and that they work in real Chromium.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { chromium } from "playwright-core";
import { build } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/node/package.ts";
import { scratch } from "../node/scratch.ts";
import { lacks } from "./environment.ts";

/** The code of every file that Vite makes of the app. */
async function bundled(app) {
  const path = scratch({ "app.js": app });
  mkdirSync(path("node_modules"));
  symlinkSync(packagePath(), path("node_modules/rootward"));
  const rolldownOptions = { input: path("app.js"), output: { codeSplitting: false } };
  const { output } = await build({ root: path(), logLevel: "silent", build: { write: false, rolldownOptions } });
  return output.map(({ code }) => code).join("\n");
}

const PLAIN_APP = 'import { loadParser } from "rootward"; loadParser("m").then((p) => p.parse("Hi."));';

test("an app that parses plain text bundles no reader or writer of other formats", async () => {
  const code = await bundled(PLAIN_APP);
  expect(code).toContain("NO_READER");
  expect(code.match(/MARKUP_TOO_DEEP|CSV_INVALID|positional-attributes|CONLLU_HEADER/g)).toBeNull();
});

test("an app that parses plain text stays under 400 KB", async () => {
  expect((await bundled(PLAIN_APP)).length).toBeLessThan(400_000);
});

test.skipIf(lacks({ programs: ["chromium"] }))("an app that hands over the readers parses markup", async () => {
  const sources = { markdown: "It **rains**.", html: "<p>It <b>rains</b>.", xml: "<a>It <b>rains</b>.</a>" };
  const code = await bundled(`import { loadParser } from "rootward";
    import { html, markdown, xml } from "rootward/markup";
    window.roots = loadParser("/model", { readers: { html, markdown, xml } }).then((parser) =>
      Object.entries(${JSON.stringify(sources)}).map(([from, source]) => {
        const { start, end } = parser.parse(source, { from }).sentences[0].words.find(({ head }) => head === 0);
        return source.slice(start, end);
      }));`);
  const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  // The test answers every request itself.
  const files = {
    "/app.js": { body: code, contentType: "text/javascript" },
    "/model": { body: readFileSync(packagePath("models", "english.safetensors")) },
  };
  const html = { body: '<script type="module" src="/app.js"></script>', contentType: "text/html" };
  await page.route("**", (route) => route.fulfill(files[new URL(route.request().url()).pathname] ?? html));
  await page.goto("http://app.test/");
  expect(await page.evaluate("window.roots")).toEqual(["rains", "rains", "rains"]);
});
