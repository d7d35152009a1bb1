// How soon the playground answers with a long document open, beside the time that parsing all of it takes.
// Usage: tsx bench/editor.ts TREEBANK.conllu [SENTENCES]
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatConllu, loadParser } from "../src/entries/index.ts";
import { launchChromium } from "../test/oracle/browsers.ts";
import { startServer } from "../test/server/start.ts";
import { median } from "./rounds.ts";
import { countWords, readAll } from "./treebank.ts";

const [path, size = "2000"] = process.argv.slice(2);
const sentences = (await readAll(path)).slice(0, Number(size));
const text = sentences.map((sentence) => sentence.text).join("\n\n");
const CORRECTIONS = 10;

// The page parses at both orders and finds next-best trees, so one plain parse is the stricter measure.
const plain = await loadParser("english", { backend: "wasm" });
const plainStart = performance.now();
plain.parse(text);
const plainMs = performance.now() - plainStart;

/** Runs in the page: the time from a correction until the sentence has been parsed again and painted. */
const CORRECT = `async (turn) => {
  const card = document.querySelectorAll("article")[turn];
  while (!card.querySelector(".word")) await new Promise(requestAnimationFrame);
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  click(card.querySelector(".word"));
  const field = document.getElementById("upos");
  field.focus();
  field.value = "SYM";
  field.dispatchEvent(new InputEvent("input", { bubbles: true }));
  const start = performance.now();
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  if (!card.querySelector(".row.pinned .chip")) throw new Error("The correction was not made.");
  do await new Promise(requestAnimationFrame);
  while (card.ariaBusy === "true");
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}`;
const WATCH_TASKS = `window.longest = 0;
  new PerformanceObserver((list) => { for (const { duration } of list.getEntries()) longest = Math.max(longest, duration); })
    .observe({ type: "longtask" });`;

const folder = mkdtempSync(join(tmpdir(), "rootward-"));
const server = await startServer();
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(0);
  await page.addInitScript(WATCH_TASKS);
  const status = (pattern: RegExp) =>
    page.evaluate(`(async () => {
      while (!${pattern}.test(document.getElementById("status").textContent)) await new Promise(requestAnimationFrame);
    })()`);
  const idle = () => status(/^[\d,]+ sentences/);
  function open(name: string, content: string): Promise<void> {
    writeFileSync(join(folder, name), content);
    return page.setInputFiles("#text-file", join(folder, name));
  }

  async function phase(name: string, work: () => Promise<unknown>): Promise<number> {
    const start = performance.now();
    await work();
    const ms = performance.now() - start;
    const longest = await page.evaluate<number>("[longest, (longest = 0)][0]");
    console.log(`${name}: ${ms.toFixed(0)} ms, longest task ${longest ? longest.toFixed(0) : "under 50"} ms`);
    return ms;
  }
  async function correct(from: number): Promise<number[]> {
    const times: number[] = [];
    for (let turn = from; turn < from + CORRECTIONS; turn++) times.push(await page.evaluate(`(${CORRECT})(${turn})`));
    return times;
  }

  await page.goto(server.url);
  await phase("Starting", idle);
  console.log(
    `${sentences.length} sentences, ${countWords(sentences)} words. One plain parse: ${plainMs.toFixed(0)} ms`,
  );
  const allMs = await phase("Parsing all in the page", async () => {
    await open("long.txt", text);
    await status(/^Parsing/);
    await idle();
  });
  const report = (name: string, times: number[]): void => {
    const worst = Math.max(...times);
    const shares = `${(worst / allMs).toFixed(3)} of the page's parse and ${(worst / plainMs).toFixed(3)} of a plain one`;
    console.log(`  ${name}: median ${median(times).toFixed(0)} ms, worst ${worst.toFixed(0)} ms, which is ${shares}`);
  };
  await phase("Correcting", async () => report("A correction", await correct(0)));
  await phase("Typing", async () => {
    await page.locator("#text").focus();
    await page.keyboard.type("Look here.");
    await page.keyboard.press("Control+Enter");
    await page.locator("#add:disabled").waitFor();
    await idle();
  });
  await phase("Downloading", () => Promise.all([page.waitForEvent("download"), page.click("#save-conllu")]));
  await phase("Sorting and searching", async () => {
    await page.selectOption("#sorting", "doubt");
    await page.fill("#pattern", "{upos:VERB} >obl {}");
    await page.locator(".matched").first().waitFor();
  });
  await phase("Reloading", () => page.reload().then(idle));
  await phase("Opening CoNLL-U, and correcting while it is parsed afresh", async () => {
    await open("long.conllu", sentences.map(formatConllu).join(""));
    await page.getByText("Go on", { exact: true }).click();
    await status(/^Checking/);
    await page.selectOption("#sorting", "text");
    await page.getByText("Parse all afresh").click();
    await page.getByText("Go on", { exact: true }).click();
    await status(/^Parsing/);
    report("A correction during a parse", await correct(CORRECTIONS));
  });
} finally {
  await browser.close();
  await server.stop();
  rmSync(folder, { recursive: true });
}
