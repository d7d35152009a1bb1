import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkTree } from "../../src/document/check-tree.ts";
import { textOfTokens } from "../../src/document/metadata.ts";
import { formatConllu, parseConllu } from "../../src/formats/conllu.ts";
import { Random } from "../../src/nn/random.ts";
import { changesIn, lossesOf } from "../../web/model/changes.ts";
import { adoptArcs, correctCell, correctHead } from "../../web/model/corrections.ts";
import {
  correct,
  joinWithNext,
  parseAfresh,
  reconsidered,
  reshape,
  sentenceIn,
  setDone,
  splitAt,
  unpin,
} from "../../web/model/draft.ts";
import { createEngine } from "../../web/model/engine.ts";
import { faultsOf, Listing } from "../../web/model/listing.ts";
import { joinWords, splitWord } from "../../web/model/reshaping.ts";
import { appended, removed } from "../../web/model/sentences.ts";
import { withoutFlags } from "../../web/view/notices.ts";
import { english, formsOf, written } from "../english.ts";
import { draftOf, engine, fileOf, finished, pinsIn, start, supplies, withTabs } from "./support.ts";

const TREEBANK = withTabs(`# newdoc id = d
# sent_id = a
# text = Vamos ao mercado.
# translation = Let's go to the market.
1 Vamos ir VERB V Mood=Imp 0 root 0:root Gloss=go
2-3 ao _ _ _ _ _ _ _ _
2 a a ADP P _ 4 case 4:case _
3 o o DET D _ 4 det 4:det _
4 mercado mercado NOUN N _ 1 obl 1:obl:a SpaceAfter=No
5 . . PUNCT . _ 1 punct 1:punct _

# sent_id = b
# text = Eu peixe e tu carne
1 Eu eu PRON _ _ 0 root 1.1:nsubj _
1.1 como comer VERB _ _ _ _ 0:root _
2 peixe peixe NOUN _ _ 1 orphan 1.1:obj _
3 e e CCONJ _ _ 4 cc 4.1:cc _
4 tu tu PRON _ _ 1 conj 4.1:nsubj _
4.1 comes comer VERB _ _ _ _ 1.1:conj _
5 carne carne NOUN _ _ 4 orphan 4.1:obj _

`);

const changed = (draft, at, change) => finished(correct(draft, draft.entries[at].key, change));
const changesOf = (draft, at = 0) => changesIn(draft.entries[at]).map(({ word, cells }) => `${word.form} ${cells}`);
const PIER = "I saw a man on the pier with a telescope.";

/** Gives the draft after its first sentence has got another text, and what the person was told that they would lose. */
async function retyped(draft, text, isAgreed = true) {
  const told = [];
  const { session, finish } = start(draft, async (_question, losses) => told.push(...losses) > 0 && isAgreed);
  await session.retype(draft.entries[0].key, text);
  return [await finish(), told];
}
const wordsOf = (draft, at = 0) => sentenceIn(draft.entries[at]).words;

/** The IDs to which the DEPS column leads from the root. */
function reachedIn(conllu) {
  const rows = conllu.match(/^[\d.]+\t.*/gm).map((row) => row.split("\t"));
  const reached = new Set(["0"]);
  for (const head of reached) for (const row of rows) if (`|${row[8]}`.includes(`|${head}:`)) reached.add(row[0]);
  return [...reached];
}

describe("corrections", () => {
  test("a pinned head stays, and the label follows it", async () => {
    const draft = await changed(await draftOf("I saw a man with a telescope."), 0, (own) => correctHead(own, 7, 2));
    expect(wordsOf(draft)[6]).toMatchObject({ head: 2, deprel: "obl" });
    expect(wordsOf(await changed(draft, 0, (own) => correctHead(own, 7, 4)))[6]).toMatchObject({
      head: 4,
      deprel: "nmod",
    });
  });

  test("cells can be pinned empty, or to values that the model never saw", async () => {
    let draft = await draftOf("Dogs bark.");
    for (const [cell, value] of Object.entries({
      lemma: "",
      deprel: "nsubj:odd",
      upos: "PROPN",
      feats: "b = 1, 2 A=3",
    }))
      draft = await changed(draft, 0, (own) => correctCell(own, 1, cell, value));
    draft = await changed(draft, 0, (own) => correctCell(own, 2, "feats", "_"));
    expect(fileOf(draft)).toMatch(
      /^1\tDogs\t_\tPROPN\t\w+\tA=3\|b=1,2\t2\tnsubj:odd\t_\tFixed=deprel,upos,feats,lemma\|/m,
    );
    expect(wordsOf(draft)[1].feats).toEqual({});
  });

  test("a mistyped tag or label is pointed out", async () => {
    const sentence = correctCell(sentenceIn((await draftOf("Dogs bark.")).entries[0]), 2, "upos", "Verb");
    expect(faultsOf(correctCell(sentence, 1, "deprel", "nsbj")).map(({ message }) => message)).toEqual([
      "UD has no relation “nsbj”.",
      "UD has no part of speech “Verb”.",
    ]);
  });

  test("what would contradict a pin, or break a line of CoNLL-U, is refused", async () => {
    const sentence = correctHead(correctHead(sentenceIn((await draftOf("Dogs bark.")).entries[0]), 1, 2), 2, 0);
    expect(() => correctHead(sentence, 2, 1)).toThrow("a cycle with what is pinned on “Dogs”");
    expect(() => correctHead(sentence, 1, 0)).toThrow("“bark” is pinned as the root");
    expect(() => correctCell(sentence, 2, "deprel", "obj")).toThrow("Give it a head first");
    expect(() => correctCell(sentence, 1, "upos", "NO\tUN")).toThrow("has a space");
    expect(() => correctCell(sentence, 1, "feats", "Plur")).toThrow("Name=Value");
    expect(() => correctCell(sentence, 1, "feats", "Case=Acc|Case=Dat")).toThrow("Case is given twice");
  });

  test("the last word that could be the root takes no other label while it waits for the parser", async () => {
    const start = await draftOf("Dogs bark.");
    const draft = splitAt(start, start.entries[0].key, 3);
    const label = (own) => correctCell(own, 1, "deprel", "punct");
    expect(() => correct(draft, draft.entries[1].key, label)).toThrow("No word could be the root");
  });

  test("an offered tree is the one that results", async () => {
    const draft = await draftOf("I saw a man on the pier with a telescope.");
    for (const { arcs } of draft.entries[0].review.offers) {
      const expected = wordsOf(draft).map(({ id, head }) => arcs.find(({ word }) => word === id)?.head ?? head);
      expect(wordsOf(await changed(draft, 0, (own) => adoptArcs(own, arcs))).map(({ head }) => head)).toEqual(expected);
    }
    expect(draft.entries[0].review.offers.length).toBeGreaterThan(1);
  });

  test("a sentence that is done is never parsed again, and comes last by doubt", async () => {
    const start = await draftOf("Buffalo buffalo police old man the boats.\n\nIt rained.");
    const sources = (own) =>
      new Listing({ filter: "all", sorting: "doubt", pattern: "" })
        .listed(own.entries)
        .map((entry) => sentenceIn(entry).text[0]);
    const draft = setDone(start, start.entries[0].key, true);
    expect([sources(start), sources(draft)]).toEqual([
      ["B", "I"],
      ["I", "B"],
    ]);
    const after = await finished(parseAfresh(reconsidered(draft, { order: 2 })));
    expect(after.entries[0].conllu).toBe(draft.entries[0].conllu);
  });

  test.each([
    ["We met him yesterday.", 4, "advmod", "ADV"],
    ["They sailed north Monday.", 4, "advmod", "ADV"],
    ["He bought apples today.", 3, "det", "DET"],
    ["We did not go.", 3, "advmod", "PART"],
    ["Cats - dogs.", 2, "cc", "CCONJ"],
    ["The man sings.", 1, "aux", "AUX"],
  ])("in “%s”, word %i as %s is %s, and a new tag is shown", async (text, id, deprel, upos) => {
    const draft = await draftOf(text);
    const after = await changed(draft, 0, (own) => correctCell(own, id, "deprel", deprel));
    expect([wordsOf(after)[id - 1].upos, pinsIn(after.entries[0])]).toEqual([upos, [`${id} deprel ${deprel}`]]);
    const isShown = changesIn(after.entries[0]).some(({ word, cells }) => word.id === id && cells.includes("upos"));
    expect(isShown).toBe(wordsOf(draft)[id - 1].upos !== upos);
  });

  test("making a word the root asks before its pinned label goes", async () => {
    const draft = await changed(await draftOf("Dogs bark."), 0, (own) => correctCell(own, 1, "deprel", "nsubj"));
    const after = await changed(draft, 0, (own) => correctHead(own, 1, 0));
    expect(lossesOf(draft, after)).toEqual(["The pin on the label of “Dogs”"]);
  });

  test("another order marks the arcs that it moves", async () => {
    const text = "Buffalo buffalo police old man the boats saw her duck with friends from town at noon and after, ";
    const first = await draftOf(text.repeat(2));
    const second = await finished(reconsidered(first, { order: 2 }));
    const moved = wordsOf(second).filter(({ head }, at) => head !== wordsOf(first)[at].head);
    expect(moved.length).toBeGreaterThan(0);
    expect(changesIn(second.entries[0]).flatMap(({ word, cells }) => (cells.includes("head") ? word : []))).toEqual(
      moved,
    );
  });
});

describe("raw text", () => {
  test("downloads with the parser's own trees and ids, and restores the text", async () => {
    const text = "  The café isn’t open 😀.  We left.\n\n\nTime flies, doesn't it?\n";
    const sentences = parseConllu(fileOf(await draftOf(text)));
    const withoutMisc = (own) => formatConllu(own).replace(/\t[^\t\n]*$/gm, "");
    expect(sentences.map(withoutMisc)).toEqual(english.parse(text, { confidence: true }).sentences.map(withoutMisc));
    expect(await written(sentences, "text")).toBe(text);
  });

  test("that is added to a download of itself gets ids of its own, and no paragraph begins inside a word", async () => {
    let draft = await draftOf(fileOf(await draftOf("It rained. We left.")));
    for (const text of ["Go.", "Stay."]) draft = appended(draft, await engine.read(null, text));
    const file = fileOf(await finished(draft));
    expect(new Set(file.match(/^# sent_id.*/gm)).size).toBe(4);
    expect(file).not.toMatch(/SpaceAfter=No.*\n\n/);
  });

  test.each([
    ["a.md", "# Ships\n\nThe **ferry** [left](http://a.example/b).", ["Ships", "The ferry left."]],
    ["a.html", "<title>x</title><script>var a;</script><p>Fish &amp; <b>chips</b></p>", ["x", "Fish & chips"]],
    ["a.html", Buffer.from("<meta charset=windows-1252><p>The café shut.</p>", "latin1"), ["The café shut."]],
    ["a.srt", "1\n00:00:01,000 --> 00:00:02,000\nIt rained.\n", ["It rained."]],
    ["a.csv", 'id,text\n1,"It rained, alas."\n2,We left.\n', ["It rained, alas.", "We left."]],
  ])("in %s is read without its markup", async (name, content, texts) => {
    const { entries } = await draftOf(new File([content], name));
    expect(entries.map((entry) => sentenceIn(entry).text)).toEqual(texts);
  });

  test("that is deleted hands its document and paragraph to the next sentence", async () => {
    const draft = await draftOf("It rained. We left.");
    expect(fileOf(removed(draft, draft.entries[0].key))).toMatch(/^# newdoc\n# newpar\n# sent_id = 1-1-1\n# text = We/);
  });
});

describe("languages", () => {
  const FRENCH = "Le chat du voisin dort sur le canapé depuis ce matin.";
  const JAPANESE = "私は毎朝駅まで歩いて行きます。";
  const HUNGARIAN = "A szomszéd macskája reggel óta a kanapén alszik, és senki sem meri felébreszteni.";
  const errorsOf = ({ entries }) => entries.map(({ review }) => review.error?.replace(/\. Choose.*/, ""));

  test("each paragraph is split and parsed by the model of its own", async () => {
    const draft = await draftOf([PIER, FRENCH, JAPANESE, HUNGARIAN].join("\n\n"));
    expect(fileOf(draft).match(/(?<=^# language = ).*/gm)).toEqual(["fr", "ja", "hu"]);
    expect([wordsOf(draft, 1)[2].form, wordsOf(draft, 2)[0].form, wordsOf(draft, 3)[0].head]).toEqual([
      "de",
      "私",
      null,
    ]);
    expect(errorsOf(draft)).toEqual([
      undefined,
      undefined,
      undefined,
      "This seems to be Hungarian, which has no small ready model",
    ]);
  });

  test("text too short to show its language goes on in that of the sentence before it", async () => {
    const languageOf = async (text) => (await engine.read(null, text, "fr"))[0].language;
    expect([await languageOf("Il dort."), await languageOf(PIER)]).toEqual(["fr", "en"]);
  });

  test("without the detector's table, text is read only in a language that was chosen", async () => {
    const offline = createEngine({ ...supplies, prepareDetector: async () => false });
    await expect(offline.read(null, FRENCH)).rejects.toThrow("Try again, or choose a language.");
    expect(await offline.read("fr", FRENCH)).toMatchObject([{ language: "fr" }]);
    expect(await offline.read(null, TREEBANK)).toHaveLength(2);
  });

  test("a model that was chosen stays, and its sentences say that it does not fit", async () => {
    expect(errorsOf(await draftOf([PIER, FRENCH, JAPANESE].join("\n\n"), "en"))).toEqual([
      undefined,
      "This seems to be French, but the model is for English",
      "This seems to be Japanese, but the model is for English",
    ]);
  });

  test("a file of trees is checked by the model of its language", async () => {
    const trees = fileOf(await draftOf(FRENCH)).replace(/^#.*\n/gm, "");
    const [{ language, review }] = (await draftOf(trees)).entries;
    expect([language, review.error, review.confidence > 0.8]).toEqual(["fr", undefined, true]);
  });

  test("another model splits untouched text again, and undo brings back the old one with its trees", async () => {
    let draft = await draftOf(`${FRENCH}\n\n${FRENCH}`, "en");
    draft = await changed(draft, 0, (own) => correctCell(own, 2, "lemma", "minet"));
    const { session, finish } = start(draft);
    await session.chooseModel("fr");
    const after = await finish();
    expect([0, 1].map((at) => wordsOf(after, at)[2].form)).toEqual(["du", "de"]);
    expect([pinsIn(after.entries[0]), wordsOf(after)[0].upos]).toEqual([["2 lemma minet"], "DET"]);
    // The French model has no XPOS, and the English one's must not stay behind.
    expect([draft, after].map((own) => wordsOf(own)[0].xpos === null)).toEqual([false, true]);
    await expect(session.chooseModel(new File(["no model"], "a.safetensors"))).rejects.toThrow();
    session.travel("undo");
    expect(await finish()).toMatchObject({ model: "en", entries: draft.entries });
  });
});

describe("changing a sentence's text", () => {
  async function pier() {
    const draft = await changed(await draftOf(PIER), 0, (own) => correctHead(own, 10, 4));
    return changed(draft, 0, (own) => correctCell(own, 4, "lemma", "person"));
  }

  test("keeps the pins of the words that stay, wherever others come or go", async () => {
    const [draft, told] = await retyped(await pier(), "Today we saw a tall man with a telescope, alas!");
    expect([pinsIn(draft.entries[0]), told]).toEqual([["6 lemma person", "9 head 6"], []]);
    expect(sentenceIn(draft.entries[0]).text).toBe("Today we saw a tall man with a telescope, alas!");
  });

  test.each(["I saw a very old red boat with a telescope.", "I saw a men on the pier with a telescope."])(
    "to “%s” asks, and hands no pin to a new word",
    async (text) => {
      const before = await pier();
      const [draft, told] = await retyped(before, text);
      expect([pinsIn(draft.entries[0]), told.length]).toEqual([[], 2]);
      expect((await retyped(before, text, false))[0]).toEqual(before);
    },
  );

  test("asks when it cannot tell which of two equal words had the pin", async () => {
    const draft = await changed(await draftOf("The man saw the boat."), 0, (own) => correctHead(own, 4, 5));
    expect((await retyped(draft, "The man saw the dog and the boat."))[1]).toEqual(["The pin on the head of “the”"]);
  });

  test("leaves the splits and joins in the rest of the sentence", async () => {
    let draft = await draftOf("We can't see New York by telescope.");
    draft = reshape(draft, draft.entries[0].key, (own) => joinWords(splitWord(own, 8, "tele scope"), 5));
    const [after] = await retyped(draft, "They can't see New York by telescope, and won't.");
    expect(formsOf(sentenceIn(after.entries[0])).join("/")).toBe(
      "They/ca/n't/see/New York/by/tele/scope/,/and/wo/n't/.",
    );
  });

  test("of a file's sentence changes the one word, and keeps its arcs, tokens and MISC", async () => {
    const [draft] = await retyped(await draftOf(TREEBANK, "pt"), "Vamos ao parque.");
    const rows = (conllu) =>
      conllu.match(/^\d.*/gm).map((row) => row.replace(/^4\t(mercado|parque)(\t[^\t]*){4}/, "4"));
    expect(rows(fileOf(draft))).toEqual(rows(TREEBANK));
    expect(wordsOf(draft)[3]).toMatchObject({ form: "parque", lemma: "parque", upos: "NOUN" });
  });

  test.each([" \n", "word ".repeat(3000)])("is refused if it is empty or endless (%#)", async (text) => {
    await expect(retyped(await pier(), text)).rejects.toMatchObject({ code: "EDIT_REFUSED" });
  });
});

describe("a file", () => {
  test("is kept as it is, and a correction changes only its own cells", async () => {
    const draft = await draftOf(TREEBANK);
    expect(fileOf(draft)).toBe(TREEBANK);
    expect(fileOf(await changed(draft, 0, (own) => correctHead(own, 5, 4)))).toBe(
      TREEBANK.replace("1\tpunct\t1:punct\t_", "4\tpunct\t4:punct\tFixed=head"),
    );
    expect(fileOf(await finished(parseAfresh(draft)))).toMatch(/# translation = .*# parse_confidence.*Gloss=go/s);
  });

  test("keeps the marker in DEPS when a head or a label changes, as long as the label takes one", async () => {
    const draft = await draftOf(TREEBANK.replace("1:obl:a", "1:obl:para"));
    const depsAfter = async (change) => wordsOf(await changed(draft, 0, change))[3].deps;
    expect(await depsAfter((own) => correctHead(own, 4, 5))).toBe("5:obl:para");
    expect(await depsAfter((own) => correctCell(own, 4, "deprel", "nmod"))).toBe("1:nmod:para");
    expect(await depsAfter((own) => correctCell(own, 4, "deprel", "obj"))).toBe("1:obj");
  });

  test("whose graph follows from its tree gets the graph of the corrected tree, and shows that", async () => {
    const draft = await changed(await draftOf(TREEBANK), 0, (own) => correctHead(own, 2, 1));
    expect([wordsOf(draft)[3].deps, changesOf(draft)]).toEqual(["1:obl", ["a deps", "mercado deps"]]);
  });

  test.each([0, 1, 2, 3, 4, 5])("is as it was given once every pin is removed, with seed %i", async (seed) => {
    const random = new Random(seed);
    const below = (limit) => Math.floor(random.uniform() * limit);
    let draft = await draftOf(TREEBANK);
    const { key } = draft.entries[seed % 2];
    const attempt = async (step) => {
      try {
        draft = await finished(step());
      } catch (error) {
        if (error.code !== "EDIT_REFUSED") throw error;
      }
    };
    for (let count = 0; count < 12; count++) {
      const [id, cell] = [1 + below(5), ["deprel", "upos", "lemma"][below(3)]];
      await attempt(() =>
        correct(draft, key, (own) => (count % 2 ? correctHead(own, id, below(6)) : correctCell(own, id, cell, "dep"))),
      );
    }
    expect(pinsIn(draft.entries[seed % 2]).length).toBeGreaterThan(3);
    // A pin that another depends on is refused at first, and goes in the second round.
    for (const [id, cell] of [0, 1].flatMap(() => pinsIn(draft.entries[seed % 2])).map((pin) => pin.split(" ")))
      await attempt(() => unpin(draft, key, Number(id), cell));
    expect(fileOf(draft)).toBe(TREEBANK);
  });

  test("gives a cell back after the words before it have been split", async () => {
    let draft = await changed(await draftOf(TREEBANK), 0, (own) => correctHead(own, 5, 2));
    const { key } = draft.entries[0];
    draft = await finished(reshape(draft, key, (own) => splitWord(own, 1, "Va mos")));
    expect([wordsOf(draft)[5].head, wordsOf(await finished(unpin(draft, key, 6, "head")))[5].head]).toEqual([3, 1]);
  });

  test("that was downloaded reopens as it was", async () => {
    let draft = await changed(await draftOf("I saw a man with a telescope. It rained."), 0, (own) =>
      correctHead(own, 7, 4),
    );
    draft = setDone(draft, draft.entries[1].key, true);
    const again = await draftOf(new File([fileOf(draft)], "a.conllu"));
    expect(fileOf(again)).toBe(fileOf(draft));
    expect(wordsOf(await changed(again, 0, (own) => correctHead(own, 7, 2)))[6].deprel).toBe("obl");
  });

  test("that the parser wrote is parsed again around a correction, unless someone has changed it since", async () => {
    const [sentence] = english.parse("I saw a man with a telescope.", { confidence: true }).sentences;
    const head = sentence.words[6].head === 2 ? 4 : 2;
    const wordsAfter = async () =>
      wordsOf(await changed(await draftOf([sentence]), 0, (own) => correctHead(own, 7, head)));
    expect((await wordsAfter())[6].deprel).toBe(head === 2 ? "obl" : "nmod");
    for (const [cell, value] of Object.entries({ head: 4, deprel: "dep", lemma: "me", xpos: null, feats: {} })) {
      const original = sentence.words[0];
      sentence.words[0] = { ...original, [cell]: value };
      expect((await wordsAfter())[0][cell]).toEqual(value);
      sentence.words[0] = original;
    }
  });

  test("whose heads form a cycle says so, and can be mended", async () => {
    const draft = await draftOf(parseConllu(TREEBANK.replace("0\troot\t0:root", "4\tacl\t4:acl")));
    expect(faultsOf(sentenceIn(draft.entries[0]))[0].message).toMatch(/^This is not a tree: there is no root/);
    checkTree(sentenceIn((await changed(draft, 0, (own) => correctHead(own, 1, 0))).entries[0]));
  });

  test.each([
    [Buffer.from("café au lait", "latin1"), "a.txt", /a.txt:1: .* Save the file as UTF-8.$/],
    ["one two\n", "a.conllu", /a.conllu:1: .* Start a comment with #.$/],
    ["%PDF-1.7 and so on", "a.pdf", /a PDF document/],
    [" \n", "a.txt", /a.txt has no words/],
    ["# sent_id = a\nThe ferry leaves.\n", "a.conllu", /neither a comment.*Start a comment with #\.$/],
    ["word ".repeat(300_000), "a.txt", /limit of a million characters/],
    [readFileSync("test/released/version-1/biaffine.safetensors"), "model", /safetensors model/],
  ])("that cannot be read is refused without naming a flag (%#)", async (content, name, expected) => {
    const message = withoutFlags(await engine.read(null, new File([content], name)).catch((error) => error.message));
    expect(message).toMatch(expected);
    expect(message).not.toMatch(/--|`\w+`/);
  });
});

describe("splitting and joining", () => {
  test("makes tokens of parts that spell the word, and a multiword token of others", () => {
    const [sentence] = parseConllu(TREEBANK);
    const tokens = splitWord(sentence, 4, "mer cado");
    expect([formsOf(tokens).join(" "), tokens.multiwordTokens.length]).toEqual(["Vamos a o mer cado .", 1]);
    expect(splitWord(sentence, 1, "Vamos nós").multiwordTokens).toMatchObject([
      { first: 1, last: 2 },
      { first: 3, last: 4 },
    ]);
    expect(joinWords(sentence, 2)).toMatchObject({ multiwordTokens: [], words: { 1: { form: "ao", head: 3 } } });
    expect(() => joinWords(sentence, 3)).toThrow("“ao” is one token");
  });

  test.each([0, 1, 2, 3, 4, 5])(
    "at random keeps the text, whole trees and a sound graph, with seed %i",
    async (seed) => {
      const random = new Random(seed);
      const below = (limit) => Math.floor(random.uniform() * limit);
      let draft = await draftOf(
        seed % 2 ? parseConllu(TREEBANK) : "We can't see New York. It's far, isn't it?\n\nYes.",
      );
      const textIn = (own) => parseConllu(fileOf(own)).map(textOfTokens).join("").replaceAll(" ", "");
      const text = textIn(draft);
      for (let count = 0; count < 40; count++) {
        const { key, conllu } = draft.entries[below(draft.entries.length)];
        const { words } = sentenceIn({ conllu });
        const { id, form } = words[below(words.length)];
        const moves = [
          () => reshape(draft, key, (own) => splitWord(own, id, below(3) ? `${form[0]} ${form.slice(1)}` : "de o")),
          () => reshape(draft, key, (own) => joinWords(own, id)),
          () => correct(draft, key, (own) => correctHead(own, id, below(words.length + 1))),
          () => correct(draft, key, (own) => correctCell(own, id, "deprel", "dep")),
          () => splitAt(draft, key, id),
          () => joinWithNext(draft, key),
        ];
        try {
          draft = await finished(moves[below(moves.length)]());
        } catch (error) {
          if (error.code !== "EDIT_REFUSED") throw error;
        }
        expect(textIn(draft)).toBe(text);
        const sentences = parseConllu(fileOf(draft));
        expect(new Set(fileOf(draft).match(/^# sent_id.*/gm)).size).toBe(sentences.length);
        for (const sentence of sentences) {
          checkTree(sentence);
          expect(sentence.text).toBe(textOfTokens(sentence));
          expect(sentence.words.filter(({ deprel, upos }) => !deprel || !upos)).toEqual([]);
          const nodes = ["0", ...formatConllu(sentence).match(/^[\d.]+(?=\t)/gm)];
          const heads = [...sentence.words, ...sentence.emptyNodes].flatMap(
            ({ deps }) => deps?.match(/[\d.]+(?=:)/g) ?? [],
          );
          expect(nodes).toEqual(expect.arrayContaining(heads));
          if (seed % 2) expect(reachedIn(formatConllu(sentence)).sort()).toEqual(nodes.sort());
        }
      }
    },
  );
});
