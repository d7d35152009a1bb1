// The playground as a person uses it, in Chromium. editor-safety.test.ts tries what could lose work in Firefox too.
import { readdirSync, readFileSync } from "node:fs";
import axe from "axe-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseConllu } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";
import { run } from "../cli/run.ts";
import { startServer } from "../server/start.ts";
import { launchChromium } from "./browsers.ts";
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
    await person.add(text, sentences);
    return { page, ...person };
  }

  test.each([
    ["a mouse on a wide screen", {}],
    ["a finger on a phone in the dark", { ...PHONE, colorScheme: "dark" }],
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
    expect(await page.getByRole("alert").textContent()).toContain("Write Name=Value");
    await person.press("Table", person.card(2));
    await person.press("Edit", person.card(2));
    expect(await seriousFaults(page)).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBe(0);
    await person.press("Cancel");
    await person.press("Discard the features of telescope");
    await person.choose(1, 7);
    expect(await page.getByRole("alert").count()).toBe(0);
    await person.press("Split or join");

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
    await person.press("Go on");
    await page.getByText("mine.conllu", { exact: true }).waitFor();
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
    await keys("ArrowLeft h ArrowLeft Enter l d e p Enter t X Escape m a n Enter");
    expect(await person.pins(2)).toEqual([
      "a (1st) head saw",
      "a (1st) label dep",
      "a (1st) lemma an",
      "man head root",
    ]);
    await keys("Control+z Control+z Control+z Control+Shift+z");
    expect(await person.pins(2)).toEqual(["a (1st) head saw", "man head root"]);
    await keys("ArrowRight f N u m b e r = P l u r Enter e End ArrowLeft Space n o w Enter");
    await soon(() => person.card(2).locator("h3").textContent()).toBe("I saw a man with a telescope now.");
    expect(await person.download()).toMatch(/# done = yes.*^4\tman\t[^\n]*\tNumber=Plur\t0\troot\t/ms);
  });

  test("nothing that holds work is closed, deleted or unpinned without a question", async () => {
    const { page, ...person } = await visit(`${TELESCOPE} It rained.`, 2);
    await person.choose(1, 7);
    await person.fill("Label", "obl");
    const corrected = await person.download();
    const question = page.getByRole("dialog");
    for (const ask of [
      () => person.press("New"),
      () => person.open("same.conllu", corrected.replace("Fixed=deprel", "A=B")),
      () => person.press(/^Head/).then(() => person.press("Make it the root")),
      () => person.press("Edit", person.card(1)).then(() => person.press("Delete")),
    ]) {
      await ask();
      expect(await question.textContent()).toContain("The pin on the label of “telescope”");
      await person.press("Cancel", question);
      expect(await person.download()).toBe(corrected);
    }
    await person.press("Delete");
    await person.press("Go on");
    await person.settled(1);
    await person.press("Undo");
    expect(await person.download()).toBe(corrected);
  });

  test("a file from which sentences were only deleted is not closed without a question", async () => {
    const page = await openPage(browser, server.url);
    const person = personAt(page);
    await person.settled(2);
    await person.open("dogs.conllu", TREEBANK.repeat(3));
    await person.settled(3);
    await person.press("Edit", person.card(2));
    await person.press("Delete");
    await person.press("Go on");
    await person.settled(2);
    await person.open("dogs.conllu", TREEBANK.repeat(3));
    await page.getByRole("dialog").getByText("Open dogs.conllu, and close 2 sentences?").waitFor();
    await person.press("Cancel");
    expect(await person.download()).toBe(TREEBANK.repeat(2));
  });

  test("half a value is not pinned along with another, and its sentence cannot be marked done", async () => {
    const { page, ...person } = await visit(`It rained. ${TELESCOPE}`, 2);
    await person.choose(2, 4);
    await page.keyboard.type("mper");
    await person.choose(2, 4);
    await page.keyboard.type("tpropn\n");
    expect(await person.pins(2)).toEqual(["man UPOS PROPN"]);
    await person.press("Done", person.card(2));
    expect(await page.getByRole("alert").textContent()).toContain("“per” has been typed");
    expect(await person.download()).not.toContain("# done");
    await soon(() => page.getByRole("alert").textContent()).toContain("did not confirm in sentence 2.");
    await person.press("Pin");
    expect(await person.pins(2)).toEqual(["man UPOS PROPN", "man lemma per"]);
  });

  test("a sentence's new text outlasts a second press of Edit, and is gone from its field once confirmed", async () => {
    const { page, ...person } = await visit(TREEBANK, 1);
    const field = page.getByLabel("The sentence's text");
    await person.press("Edit");
    await field.fill("Big Dogs <b>bark</b>");
    await person.press("Edit");
    await page.keyboard.press("Enter");
    await soon(() => page.evaluate("document.activeElement.textContent")).toBe("Edit");
    await person.settled(1);
    expect(await person.card(1).locator(".changes").textContent()).toMatch(/Big head Dogs, [^→]*DEPS 2:amod$/);
    await person.press("Undo");
    expect(await field.count()).toBe(0);
  });

  test("undo goes to the sentence that it changes, on whatever page that is", async () => {
    const { page, ...person } = await visit(TREEBANK.repeat(21), 21);
    await person.press("Done", person.card(2));
    await person.press("Next");
    await person.press("Undo");
    expect(await page.locator("article:has(.word.selected) .number").allTextContents()).toEqual(["2"]);
  });

  test("a word at the foot of the window stays where it is while it is dragged onto its head", async () => {
    const { page, ...person } = await visit(`${TELESCOPE}\n\n`.repeat(3), 3);
    await person.word(3, 7).evaluate((word) => word.scrollIntoView({ block: "end" }));
    const frame = () => page.evaluate("new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))");
    await frame();
    const [from, to] = await Promise.all([7, 4].map((id) => person.word(3, id).boundingBox()));
    await page.mouse.move(from.x + 20, from.y + 20);
    await page.mouse.down();
    await page.mouse.move(to.x + 20, to.y + 20);
    await frame();
    await page.mouse.up();
    expect(await person.pins(3)).toEqual(["telescope head man"]);
  });

  test("a pin outlasts a parse that is under way, and a reload in the middle of one", async () => {
    const { page, ...person } = await visit(`${TELESCOPE}\n\n`.repeat(40), 40);
    // Requests to parse are held back from here on, so that the parse is sure to be unfinished.
    await page.evaluate(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (call) {
        if (call.task === "parse") window.release = () => post.call(this, call);
        else post.call(this, call);
      };
    });
    await page.getByLabel("Decoder").selectOption("Second order");
    await person.press("Next");
    await person.word(33, 7).dragTo(person.word(33, 4));
    await page.evaluate("release()");
    await page.getByText("Parsing 40 sentences… Saved").waitFor();
    await page.reload();
    const sentences = parseConllu(await person.download());
    const pinned = sentences.flatMap(({ words }, at) =>
      words.filter(({ misc }) => misc.includes("Fixed=head")).map(({ id, head }) => [at + 1, id, head]),
    );
    expect([pinned, sentences.every(({ comments }) => String(comments).includes("certified"))]).toEqual([
      [[33, 7, 4]],
      true,
    ]);
  });

  test.each([
    ["upright", 390, 740],
    ["upright with its keyboard up", 390, 380],
    ["sideways", 800, 340],
    ["sideways with its keyboard up", 800, 150],
  ])("on a phone %s, a match and the word in hand are in view, with all its features", async (_name, width, height) => {
    const text = `${"The old boat and ".repeat(6)}the ferry, they say, carries him home.`;
    const { page } = await visit(text, 1, PHONE);
    const isInView = (locator) =>
      locator.evaluate((own) => {
        const { x, y, width, height } = own.getBoundingClientRect();
        return own.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      });
    await page.getByLabel("Search by pattern").fill("{word:carries}");
    await page.locator(".matched").waitFor();
    const [match, tree] = await Promise.all([".matched", ".tree"].map((own) => page.locator(own).boundingBox()));
    expect([match.x > tree.x, match.x + match.width < tree.x + tree.width]).toEqual([true, true]);
    await page.locator(".matched").tap();
    const features = page.getByLabel("Features", { exact: true });
    await features.tap();
    await page.setViewportSize({ width, height });
    await soon(async () => [await isInView(page.locator(".matched")), await isInView(features)]).toEqual([true, true]);
    expect(
      await features.evaluate((own) => [own.scrollWidth - own.clientWidth, own.scrollHeight - own.clientHeight]),
    ).toEqual([0, 0]);
  });

  test("the page of a search scrolls each tree to its match, under the pattern and the count", async () => {
    const text = `${"The old boat and ".repeat(12)}the ferry carry him home.`;
    const page = await browser.newPage({ viewport: PHONE.viewport, colorScheme: "dark" });
    await page.setContent(run(["search", "{word:carry} . {}", "--to", "html"], text).stdout);
    const [header, ...marks] = await page
      .locator("header, .mark")
      .evaluateAll((all) => all.map((own) => own.getBoundingClientRect().toJSON()).reverse());
    expect(marks.map(({ left, right, top }) => left > 0 && right < 360 && top > header.bottom)).toEqual([true, true]);
    expect(await seriousFaults(page)).toEqual([]);
    await page.close();
  });

  test("text in another language gets its model, unless one was chosen, and undo takes a choice back", async () => {
    const asked = [];
    const page = await openPage(browser, server.url, {}, (context) =>
      context.on("request", (own) => asked.push(own.url())),
    );
    const person = personAt(page);
    await person.settled(2);
    expect(asked.filter((url) => /ngrams|markup/.test(url))).toEqual([]);
    await person.open("chat.md", "Le chat du voisin **dort** sur le canapé depuis ce matin.");
    await person.settled(1);
    const state = async () => [await page.locator("#model :checked").textContent(), await person.download()];
    const french = await state();
    expect(french).toEqual(["Automatic: French", expect.stringContaining("\tdort\tdormir\t")]);
    await page.getByLabel("Language").selectOption("English");
    await page.getByText("This seems to be French, but the model is for English").waitFor();
    expect(await person.card(1).textContent()).not.toMatch(/% sure/);
    await person.press("Undo");
    expect(await state()).toEqual(french);
    await person.add("Il dort.", 2);
    expect((await state())[0]).toBe("Automatic: French");
  });

  test("text past the limit is refused, however it comes", async () => {
    const { page, ...person } = await visit("Hello.", 1, { permissions: ["clipboard-read", "clipboard-write"] });
    await page.evaluate("navigator.clipboard.writeText('word '.repeat(200_001))");
    await page.getByLabel("Type or paste").press("Control+v");
    await page.getByText("over the editor's limit of a million characters").waitFor();
    expect([await page.getByLabel("Type or paste").inputValue(), await person.listed()]).toEqual(["", ["1"]]);
  });

  test("sentences are sorted, filtered, searched, zoomed and given another tree", async () => {
    const text = `It rained.\n\n${TELESCOPE}\n\n${BUFFALO.repeat(2).replace(". ", ", ")}`;
    const { page, ...person } = await visit(text, 3);
    const [first, second] = ["1", "2"].map((order) =>
      arcsIn(run(["parse", "--backend", "wasm", "--order", order], text).stdout),
    );
    await page.getByLabel("Decoder").selectOption("Second order");
    expect(arcsIn(await person.download())).toEqual(second);
    expect(await page.locator(".tree .changed").count()).toBeGreaterThan(0);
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
    for (const example of (await page.locator("#examples button").all()).reverse()) {
      await person.press("Examples of patterns");
      await example.click();
      await soon(() => page.locator("#pattern-fault").textContent()).toBe("");
    }
    await soon(person.listed).toEqual(["2"]);
    expect(await page.locator(".matched text:first-of-type").allTextContents()).toEqual(["saw", "man"]);

    await person
      .card(2)
      .getByRole("button", { name: /^telescope as/ })
      .first()
      .click();
    const [before, after] = [first, arcsIn(await person.download())].map((arcs) => arcs[9]);
    expect([before, after].sort()).toEqual(["2 obl", "4 nmod"]);

    const count = () => page.locator("#listed").textContent();
    await person.choose(2, 2);
    await person.fill("Lemma", "saw");
    expect([await count(), await page.locator(".unlisted").count()]).toEqual(["0 of 3 sentences listed.", 1]);
    await person.press("Close");
    expect([await person.listed(), await person.button("Download SVG").isDisabled()]).toEqual([[], true]);
    await person.press("Undo");
    await person.settled(3);
    await page.reload();
    await person.settled(3);
    expect([await count(), await page.getByLabel("Sort").inputValue()]).toEqual(["1 of 3 sentences listed.", "doubt"]);
  });

  test("a file keeps its trees through corrections, bad files and bad models", async () => {
    const { page, ...person } = await visit("Hello.", 1);
    await page.evaluate((content) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], "dogs.conllu"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, TREEBANK.repeat(300));
    await person.press("Go on");
    await person.settled(300);
    await person.open("notes.safetensors", "no model at all", "Open a model file");
    await page.getByText(/notes.safetensors could not be loaded/).waitFor();
    await person.open("old.txt", Buffer.from("café au lait", "latin1"));
    await page.getByText(/old.txt:1: .* Save the file as UTF-8.$/).waitFor();
    expect(await person.download()).toBe(TREEBANK.repeat(300));
    expect(await page.locator("article h3 b").count()).toBe(0);

    expect(await person.card(1).locator(".faults:visible").textContent()).toContain("det");
    await person.choose(1, 2);
    await person.fill("Label", "acl");
    expect(await person.card(1).locator(".faults:visible").count()).toBe(0);
    await person.press("Parse afresh", person.card(2));
    const [corrected, fresh, ...rest] = (await person.download()).split(/(?<=\n\n)/);
    expect(corrected).toBe(TREEBANK.replace("det\t1:det\t_", "acl\t1:acl\tFixed=deprel"));
    expect([fresh.includes("# parse_confidence"), rest.join("")]).toEqual([true, TREEBANK.repeat(298)]);
    expect(await page.getByRole("alert").count()).toBe(0);

    await person.open(
      "toy.safetensors",
      readFileSync(packagePath("test/released/version-2/compact.safetensors")),
      "Open a model file",
    );
    await page.getByLabel("Language").locator(":checked", { hasText: "toy" }).waitFor({ state: "attached" });
    await person.settled(300);
    await page.reload();
    await person.settled(300);
    expect(await page.getByLabel("Language").locator(":checked").textContent()).toBe("toy.safetensors");
  });

  test("every model in the package is offered", async () => {
    const { page } = await visit("Hello.", 1);
    const files = readdirSync(packagePath("models")).filter((name) => name.endsWith(".safetensors"));
    const offered = await page.locator("#model option").allTextContents();
    expect(
      offered
        .slice(2)
        .map((name) => `${name.toLowerCase()}.safetensors`)
        .sort(),
    ).toEqual(files);
    for (const file of files)
      expect((await fetch(new URL(`models/${file}`, server.url), { method: "HEAD" })).ok).toBe(true);
  });
});
