// The packed tarball in real Chromium: as a Vite app's dependency, and as the playground that it serves.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, createServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parseConllu } from "../../src/entries/index.ts";
import { run } from "../cli/run.ts";
import { startServer } from "../server/start.ts";
import { launchChromium } from "./browsers.ts";
import { lacks } from "./environment.ts";
import { shell, tarballIn } from "./install.ts";
import { openPage } from "./page.ts";

const TEXT =
  "The café isn’t open 😀. I saw a man on the pier with a telescope.\n\nTime flies like an arrow, doesn't it?";
const inNode = (text, ...flags) => run(["parse", "--backend", "wasm", "--confidence", ...flags], text).stdout;

const APP = {
  "package.json": '{ "type": "module" }',
  "index.html": '<link rel="icon" href="data:,"><script type="module" src="/main.js"></script>',
  "parse.js": `import { formatConllu, loadParser } from "rootward";
    import model from "rootward/models/english.safetensors?url";
    const loading = loadParser(model);
    export const parse = async (text, order) => (await loading).parse(text, { order, confidence: true }).sentences.map(formatConllu).join("");`,
  "worker.js": `import { parse } from "./parse.js";
    onmessage = async ({ data }) => postMessage(await parse(data, 2));`,
  "main.js": `import { parseConllu } from "rootward";
    import { renderTrees } from "rootward/render";
    import { parse } from "./parse.js";
    const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    const text = ${JSON.stringify(TEXT)};
    worker.postMessage(text);
    Promise.all([parse(text, 1), new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data)))]).then(([page, inWorker]) => {
      document.body.innerHTML = renderTrees(parseConllu(page), { format: "svg" });
      window.outcome = { page, inWorker, isolated: crossOriginIsolated };
    });`,
};

describe.skipIf(lacks({ programs: ["chromium"] }))("in Chromium", () => {
  let [folder, browser] = [];
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "rootward-"));
    for (const [name, content] of Object.entries(APP)) writeFileSync(join(folder, name), content);
    mkdirSync(join(folder, "node_modules"));
    shell(folder, "npm", "install", tarballIn(folder));
    browser = await launchChromium();
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  const open = (url) => openPage(browser, url);

  const ISOLATING = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };
  test.each([
    ["dev server", false],
    ["build", false],
    ["build", true],
  ])("a Vite app's %s, isolated: %s, parses as Node's WebAssembly does", async (kind, isolated) => {
    const listening = { host: "127.0.0.1", port: 0, headers: isolated ? ISOLATING : {} };
    const config = { root: folder, configFile: false, logLevel: "error", server: listening, preview: listening };
    const server =
      kind === "build" ? await build(config).then(() => preview(config)) : await (await createServer(config)).listen();
    onTestFinished(() => server.close());
    const page = await open(server.resolvedUrls.local[0]);
    const outcome = await (await page.waitForFunction("window.outcome")).jsonValue();
    expect(outcome).toEqual({ page: inNode(TEXT, "--order", "1"), inWorker: inNode(TEXT, "--order", "2"), isolated });
    expect(await page.locator("svg .word").count()).toBe(
      parseConllu(outcome.page).flatMap(({ words }) => words).length,
    );
  });

  test("the installed package serves the playground and its model", async () => {
    const server = await startServer([], join(folder, "node_modules/rootward/dist/cli.js"));
    onTestFinished(() => server.stop());
    const page = await open(server.url);
    await page.getByText("2 sentences, 0 done").waitFor();
    expect(await page.locator("article .label").allTextContents()).toContain("nsubj");
  });
});
