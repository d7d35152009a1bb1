// The packed tarball in real Chromium: as a Vite app's dependency, and as the playground that it serves.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { build, createServer, preview } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parseConllu } from "../../src/entries/index.ts";
import { run } from "../cli/run.ts";
import { startServer } from "../server/start.ts";
import { lacks } from "./environment.ts";
import { root, shell, tarballIn } from "./install.ts";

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
    browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    });
  });
  afterAll(async () => {
    await browser?.close();
    rmSync(folder, { recursive: true });
  });

  /** The test fails if the page throws, or asks any other server for anything. */
  async function open(url, options = {}) {
    const page = await browser.newPage(options);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
    );
    onTestFinished(() => page.close().then(() => expect(faults).toEqual([])));
    await page.goto(url);
    return page;
  }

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

  describe("the playground", () => {
    let server = null;
    beforeAll(async () => {
      server = await startServer([], join(folder, "node_modules/rootward/dist/cli.js"));
    });
    afterAll(() => server?.stop());

    async function typed(text, sentences, options?) {
      const page = await open(server.url, options);
      await page.getByLabel("Type or paste").fill(text);
      await page.getByText(`Parsed ${sentences} sentence`).waitFor();
      return page;
    }
    async function download(page, name) {
      const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name }).click()]);
      return readFileSync(await file.path(), "utf8");
    }

    test("parses at both orders, marks the arcs that differ, and saves them", async () => {
      const text = `${TEXT}\n\n${"Buffalo buffalo police old man the boats saw her duck with friends from town at noon and after. ".repeat(2)}`;
      const expected = ["1", "2"].map((order) => inNode(text, "--order", order));
      const [first, second] = expected.map((conllu) => parseConllu(conllu).flatMap(({ words }) => words));
      const page = await typed(text, parseConllu(expected[0]).length);
      for (const [index, label] of ["First order", "Second order"].entries()) {
        await page.getByLabel(label).check();
        expect(await download(page, "Download CoNLL-U")).toBe(expected[index]);
      }
      const changes = first.filter(({ head, deprel }, i) => head !== second[i].head || deprel !== second[i].deprel);
      expect([changes.length > 0, await page.locator(".arc.changed").count()]).toEqual([true, changes.length]);
      expect(await download(page, "Download SVG")).toMatch(/^<svg.*>telescope</s);
    });

    test("shows features on hover, and pins an arc by keyboard", async () => {
      const page = await typed("I saw a man with a telescope.", 1);
      await page.locator(".word").nth(1).hover();
      expect(await page.locator(".note").textContent()).toMatch(/see .*Tense=Past.*confidence \d+%/);
      await page.getByRole("button", { name: "Download SVG" }).focus();
      const presses = [...Array(3).fill("ArrowRight"), "Enter", "Enter"];
      while (!(await page.evaluate("document.activeElement.matches('.word')"))) await page.keyboard.press("Tab");
      for (const key of presses) await page.keyboard.press(key);
      await page.locator(".arc.pinned").waitFor({ state: "attached" });
      const [{ words }] = parseConllu(await download(page, "Download CoNLL-U"));
      expect(words.filter(({ head }) => head === 0).map(({ form }) => form)).toEqual(["man"]);
      expect(await page.locator(".note").textContent()).toContain("The pin also changed the arc to");
      await page.getByLabel("Type or paste").fill("Look!\n\nI saw a man with a telescope.");
      await page.getByText("Parsed 2 sentences").waitFor();
      await page.getByRole("button", { name: "Unpin all" }).click();
      await page.locator(".arc.pinned").waitFor({ state: "detached" });
    });

    test("takes a dropped file and another model, and names a file that is neither", async () => {
      const page = await typed("Hello.", 1, { viewport: { width: 360, height: 700 }, hasTouch: true });
      await page.evaluate(() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["One <b>day</b>.\n\nTwo.\n\nThree.\n\nFour."], "a.txt"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      });
      await page.getByText("Parsed 4 sentences").waitFor();
      expect(await page.locator("section b").count()).toBe(0);
      expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
      await page.getByLabel("Load a model").setInputFiles(join(root, "README.md"));
      expect(await page.getByRole("alert").textContent()).toMatch(/safetensors/);
      await page.getByLabel("Load a model").setInputFiles(join(root, "test/released/version-1/compact.safetensors"));
      await page.getByText(/Parsed .* with compact.safetensors/).waitFor();
    });

    test("answers an edit while a long text is being parsed", async () => {
      const page = await typed("Hello.", 1);
      await page
        .getByLabel("Type or paste")
        .fill(`${"We waited for the last ferry of the day. ".repeat(20)}\n\n`.repeat(150));
      await page.getByRole("button", { name: "Show more" }).waitFor();
      expect(await page.getByRole("status").textContent()).toBe("Parsing…");
      await page.getByLabel("Type or paste").fill("One.\n\nTwo.\n\nThree.");
      await page.getByText("Parsed 3 sentences").waitFor();
    });
  });
});
