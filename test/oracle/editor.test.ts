// The playground as a person uses it, in real browsers.
import { readdirSync, readFileSync } from "node:fs";
import axe from "axe-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parseConllu } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";
import { run } from "../cli/run.ts";
import { startServer } from "../server/start.ts";
import { launchChromium, launchFirefox } from "./browsers.ts";
import { lacks } from "./environment.ts";
import { openPage, personAt } from "./page.ts";

const TELESCOPE = "I saw a man with a telescope.";
const BUFFALO = "Buffalo buffalo police old man the boats saw her duck with friends from town at noon and after. ";
const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };
const TREEBANK = `# sent_id = a
# text = Dogs <b>bark</b>
# note = odd on purpose
1 Dogs dog NOUN _ _ 0 root 0:root Gloss=dog
2 <b>bark</b> bark VERB _ _ 1 det 1:det _

`.replace(/^\d.*/gm, (row) => row.replaceAll(" ", "\t"));

const arcsIn = (conllu) => parseConllu(conllu).flatMap(({ words }) => words.map((own) => `${own.head} ${own.deprel}`));
const soon = (read) => expect.poll(read, { timeout: 120_000 });

/** Chromium's own `evaluate` is not bound by the page's policy on scripts. */
async function seriousFaults(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`);
}

let server = null;
beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server?.stop());

describe.skipIf(lacks({ programs: ["chromium"] }))("in Chromium", () => {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  async function visit(text, sentences, options = {}) {
    const page = await openPage(browser, server.url, options);
    const person = personAt(page, options.hasTouch ? "tap" : "click");
    await person.type(text, sentences);
    return { page, ...person };
  }

  test.each([
    ["a mouse on a wide screen", {}],
    ["a finger on a phone", PHONE],
  ])("with %s, every kind of correction is made, undone, saved and reopened", async (_name, options) => {
    const { page, ...person } = await visit(`${TELESCOPE} ${TELESCOPE}`, 2, options);
    const untouched = await person.download();

    for (const id of [2, 2, 4, 2]) await person.choose(2, id);
    await person.word(2, 2).dblclick();
    expect(await page.getByLabel("Features").inputValue()).toContain("Tense=Past");
    expect(await person.download()).toBe(untouched);

    await person.attach(2, 7, 3);
    await person.attach(2, 7, 4);
    for (const [label, value] of Object.entries({
      Label: "acl",
      UPOS: "propn",
      Lemma: "scope",
      Features: "Number=Plur",
    }))
      await person.fill(label, value);
    const pins = ["head man", "label acl", "UPOS PROPN", "features Number=Plur", "lemma scope"].map(
      (pin) => `telescope ${pin}`,
    );
    expect([await person.pins(1), await person.pins(2)]).toEqual([[], pins]);
    await person.press("Undo");
    expect(await person.pins(2)).toEqual(pins.toSpliced(3, 1));
    await person.press("Redo");
    await person.press("Unpin the label of telescope");
    await person.settled(2);
    expect(await person.pins(2)).toEqual(pins.toSpliced(1, 1));
    expect(await page.getByLabel("Label", { exact: true }).inputValue()).toBe("nmod");

    await person.fill("Features", "plural");
    await person.choose(1, 7);
    await person.press("Split or join");
    expect(await page.getByRole("alert").textContent()).toContain("Write Name=Value");
    expect((await page.getByRole("alert").boundingBox()).y).toBeGreaterThan(0);
    await page.getByText("Legend and keys").click();
    await person.press("Table", person.card(2));
    expect(await seriousFaults(page)).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBe(0);
    await person.press("Dismiss");

    const forms = (number) => person.card(number).locator(".word text:first-of-type").allTextContents();
    await person.fill("Put a space where it splits", "tele scope");
    await person.choose(1, 3);
    await person.press("Join with the next word");
    await person.choose(1, 4);
    await person.press("Start a sentence here");
    await soon(async () => [await forms(1), await forms(2)]).toEqual([
      ["I", "saw", "a man"],
      ["with", "a", "tele", "scope", "."],
    ]);
    await person.choose(1, 1);
    await person.press("Join with the next sentence");
    await person.press("Close");
    await person.press("Done", person.card(2));
    const corrected = await person.download();
    expect(corrected).toMatch(
      /^7\ttelescope\tscope\tPROPN\t\w+\tNumber=Plur\t4\tnmod\t_\t.*Fixed=head,upos,feats,lemma/m,
    );
    expect(parseConllu(corrected).map(({ text }) => text)).toEqual([TELESCOPE, TELESCOPE]);

    await person.settled(2);
    await page.reload();
    expect(await person.download()).toBe(corrected);
    await person.open("mine.conllu", corrected);
    await page.getByText("mine.conllu").waitFor();
    expect([await person.download(), await person.pins(2)]).toEqual([corrected, pins.toSpliced(1, 1)]);
  });

  test.each([
    ["a wide screen", {}],
    ["a narrow one", { viewport: PHONE.viewport }],
  ])("the keyboard alone corrects on %s", async (_name, options) => {
    const { page, ...person } = await visit(`It rained. ${TELESCOPE}`, 2, options);
    const keys = async (names) => {
      for (const key of names.split(" ")) await page.keyboard.press(key);
    };
    while (!(await page.evaluate("document.activeElement.matches('.word')"))) await keys("Tab");
    await keys("d ArrowDown ArrowRight ArrowRight ArrowRight Enter Enter Enter");
    expect(await person.pins(2)).toEqual([]);
    await keys("h r");
    await person.settled(2);
    expect(await person.card(2).locator(".arc.changed").count()).toBeGreaterThan(0);
    await keys("ArrowLeft h ArrowLeft Enter l d e p Enter t X Escape m Control+a a n Enter");
    expect(await person.pins(2)).toEqual([
      "a (1st) head saw",
      "a (1st) label dep",
      "a (1st) lemma an",
      "man head root",
    ]);
    await keys("Control+z Control+z Control+z Control+Shift+z");
    expect(await person.pins(2)).toEqual(["a (1st) head saw", "man head root"]);
    await keys("Enter Shift+Tab Shift+Tab Enter");
    await person.button("Join with the next word").focus();
    await keys("Enter");
    expect(await person.download()).toMatch(/# done = yes.*^3\ta man\t[^\n]*\t0\troot\t/ms);
  });

  test("pins outlast typos, an interrupted parse, a reload in mid-parse and a second tab", async () => {
    const { page, ...person } = await visit(`${TELESCOPE}\n\n`.repeat(40), 40);
    await person.press("Next");
    await person.word(33, 7).dragTo(person.word(33, 4));
    const box = page.getByLabel("Type or paste");
    await box.evaluate((own, at) => own.setSelectionRange(at, at), 32 * (TELESCOPE.length + 2) + 11);
    await box.focus();
    await page.keyboard.insertText(".\n\n");
    await person.settled(41);
    await page.getByText("1 corrected sentence set aside").waitFor();
    for (let count = 0; count < 3; count++) await page.keyboard.press("Backspace");
    await person.settled(40);
    // Requests to parse are held back from here on, so that the parse is sure to be unfinished.
    await page.evaluate(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (call) {
        if (call.task === "parse") window.release = () => post.call(this, call);
        else post.call(this, call);
      };
    });
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("We waited for the last ferry of the day.\n\n".repeat(60));
    await page.getByText("Parsing 100 sentences").waitFor();
    await page.keyboard.press("Control+Home");
    await page.keyboard.insertText("Look!\n\n");
    await page.evaluate("release()");
    await page.getByText("Parsing 101 sentences").waitFor();
    await page.reload();

    const other = await page.context().newPage();
    await other.goto(server.url);
    await page.getByText("now open in another tab").waitFor();
    const sentences = parseConllu(await personAt(other).download());
    const pinned = sentences.flatMap(({ words }, at) =>
      words.filter(({ misc }) => misc.includes("Fixed=head")).map(({ id, head }) => [at, id, head]),
    );
    expect([sentences.length, pinned]).toEqual([101, [[33, 7, 4]]]);
    expect(sentences.filter(({ words }) => words.some(({ head }) => head === null))).toEqual([]);
  });

  test("what is still in a field outlasts a reload, and a field that was only entered pins nothing", async () => {
    const { page, ...person } = await visit(TELESCOPE, 1);
    for (const [label, value] of Object.entries({ Lemma: "s", UPOS: "" })) {
      await person.choose(1, 7);
      await page.getByLabel(label, { exact: true }).focus();
      await page.keyboard.press("End");
      await page.keyboard.type(value);
      await page.reload();
      await person.settled(1);
      expect(await person.pins(1)).toEqual(["telescope lemma telescopes"]);
    }
  });

  test("a long text stays out of the way until it is asked for", async () => {
    const { page, ...person } = await visit("Hello.", 1);
    const [box, text] = [page.getByLabel("Type or paste"), `It rained.${"\n".repeat(40_000)}We left.`];
    await person.open("long.txt", text);
    await person.settled(2);
    expect(await box.isVisible()).toBe(false);
    await person.press("Edit the text");
    expect([await box.isVisible(), await box.inputValue()]).toEqual([true, text]);
  });

  test("sentences are sorted, filtered, searched, zoomed and given another tree", async () => {
    const text = `It rained.\n\n${TELESCOPE}\n\n${BUFFALO.repeat(2).replace(". ", ", ")}`;
    const { page, ...person } = await visit(text, 3);
    const [first, second] = ["1", "2"].map((order) =>
      arcsIn(run(["parse", "--backend", "wasm", "--order", order], text).stdout),
    );
    await page.getByLabel("Decoder").selectOption("Second order");
    expect(arcsIn(await person.download())).toEqual(second);
    await page.getByLabel("Decoder").selectOption("First order");
    expect(arcsIn(await person.download())).toEqual(first);
    const differences = first.filter((arc, at) => arc !== second[at]).length;
    expect([differences > 0, await page.locator(".orders p").count()]).toEqual([true, differences]);
    expect(await person.download("Download SVG")).toMatch(/^<svg.*>telescope</s);

    const overflow = () =>
      person
        .card(3)
        .locator(".tree")
        .evaluate((own) => own.scrollWidth - own.clientWidth);
    await page.getByLabel("Zoom").selectOption("150%");
    expect(await overflow()).toBeGreaterThan(0);
    await page.getByLabel("Zoom").selectOption("Fit the width");
    expect(await overflow()).toBe(0);

    await page.getByLabel("Sort").selectOption("Most doubtful first");
    await soon(person.listed).toEqual(["3", "2", "1"]);
    await person.press("Done", person.card(3));
    expect(await person.listed()).toEqual(["3", "2", "1"]);
    await page.getByLabel("Show").selectOption("Not done");
    await soon(person.listed).toEqual(["2", "1"]);
    await page.getByLabel("Search by pattern").fill("{lemma:see} >obj {");
    await soon(() => page.locator("#pattern-fault").textContent()).not.toBe("");
    await page.getByLabel("Search by pattern").fill("{lemma:see} >obj {}");
    await soon(person.listed).toEqual(["2"]);
    expect(await page.locator(".matched text:first-of-type").allTextContents()).toEqual(["saw", "man"]);

    await person
      .card(2)
      .getByRole("button", { name: /^telescope as/ })
      .first()
      .click();
    const [before, after] = [first, arcsIn(await person.download())].map((arcs) => arcs[9]);
    expect([before, after].sort()).toEqual(["2 obl", "4 nmod"]);
  });

  test("a file keeps its trees through corrections, bad files and bad models", async () => {
    const { page, ...person } = await visit("Hello.", 1);
    await page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], "dogs.conllu"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, TREEBANK.repeat(300));
    await page.getByText("dogs.conllu").waitFor();
    await person.open("notes.safetensors", "no model at all", "Open a model file");
    await page.getByText(/notes.safetensors could not be loaded.* English stays in use/).waitFor();
    await person.open("old.txt", Buffer.from("café au lait", "latin1"));
    await page.getByText(/old.txt:1: .* Save the file as UTF-8.$/).waitFor();
    expect(await person.download()).toBe(TREEBANK.repeat(300));
    expect(await page.locator("article h3 b").count()).toBe(0);

    expect(await person.card(1).locator(".faults").textContent()).toContain("det");
    await person.choose(1, 2);
    await person.fill("Label", "acl");
    expect(await person.card(1).locator(".faults").count()).toBe(0);
    await person.press("Parse afresh", person.card(2));
    const [corrected, fresh, ...rest] = (await person.download()).split(/(?<=\n\n)/);
    expect(corrected).toBe(TREEBANK.replace("det\t1:det\t_", "acl\t1:acl\tFixed=deprel"));
    expect([fresh.includes("# parse_confidence"), rest.join("")]).toEqual([true, TREEBANK.repeat(298)]);
    expect(await page.getByRole("alert").count()).toBe(2);

    await person.open(
      "toy.safetensors",
      readFileSync(packagePath("test/released/version-2/compact.safetensors")),
      "Open a model file",
    );
    await person.settled(300);
    await page.reload();
    await person.settled(300);
    expect(await page.getByLabel("Language").locator(":checked").textContent()).toBe("toy.safetensors");
    await person.press("New text");
    expect(await page.getByText("1 corrected sentence set aside").isVisible()).toBe(true);
    await page.getByLabel("Language").selectOption("English");
    await person.open("rows.csv", 'id,text\n1,"It rained, alas."\n2,We left.\n');
    await person.settled(2);
  });

  test("every model in the package is offered, and a failed download can be tried again", async () => {
    const page = await openPage(browser, server.url, {}, (context) =>
      context.route("**/*.safetensors", (route) => route.fulfill({ status: 503 }), { times: 1 }),
    );
    const person = personAt(page);
    await page.getByText(/English could not be loaded.*503/).waitFor();
    await person.press("Try again");
    await person.settled(2);
    const files = readdirSync(packagePath("models")).filter((name) => name.endsWith(".safetensors"));
    const offered = await page.locator("#model option").evaluateAll((options) => options.map(({ value }) => value));
    expect(offered).toEqual(files);
    for (const file of files)
      expect((await fetch(new URL(`models/${file}`, server.url), { method: "HEAD" })).ok).toBe(true);
  });
});

describe.skipIf(lacks({ programs: ["firefox-esr"] }))("in Firefox", () => {
  test("text is parsed, corrected and split, and the work outlasts a reload", async () => {
    const tab = await launchFirefox();
    onTestFinished(() => tab.close());
    const settled = (sentences) => soon(() => tab.texts(".status")).toEqual([`${sentences} sentences, 0 done Saved`]);
    const word = (number, id) => `article:nth-child(${number}) .word[data-word="${id}"]`;
    await tab.goto(server.url);
    await settled(2);
    await tab.click("#new");
    await tab.type(`It rained and we left. ${TELESCOPE}`);
    await settled(2);
    for (const target of [word(2, 7), "#head", word(2, 4), "#upos"]) await tab.click(target);
    await tab.type("PROPN");
    for (const target of [word(1, 3), '[data-action="reshaping"]', '[data-action="splitSentence"]'])
      await tab.click(target);
    await settled(3);
    await tab.goto(server.url);
    await settled(3);
    expect(await tab.texts(".pin > span")).toEqual(["telescope head man", "telescope UPOS PROPN"]);
    expect(await tab.texts('article:nth-child(3) .label[data-word="7"]')).toEqual([expect.stringMatching(/^nmod/)]);
    expect(tab.errors).toEqual([]);
  });
});
