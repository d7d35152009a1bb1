import { describe, expect, test } from "vitest";
import { sentenceOf } from "../../src/document/sentence.ts";
import { formatConllu } from "../../src/formats/conllu.ts";
import { svgOf } from "../../src/render/trees/svg.ts";
import { correctCell } from "../../web/model/corrections.ts";
import {
  correct,
  joinWithNext,
  parseAfresh,
  reconsidered,
  reshape,
  sentenceIn,
  setDone,
} from "../../web/model/draft.ts";
import { entityEntryOf } from "../../web/model/entities.ts";
import { joinWords, splitSentence, splitWord } from "../../web/model/reshaping.ts";
import { retyped } from "../../web/model/retyping.ts";
import { appended } from "../../web/model/sentences.ts";
import { drawingOf } from "../../web/view/tree.ts";
import { toyModel } from "../pipeline/toy-model.ts";
import { NO_SEGMENTER, toyTreebank } from "../toy-treebank.ts";
import { draftOf, fileOf, finished } from "./support.ts";

/** A word is written as its form, or as `form/tag`. Each word is the head of the one before it. */
function tagged(text, key = "NER") {
  const pairs = text.split(" ").map((word) => word.split("/"));
  const sentence = sentenceOf(pairs.map(([form]) => form));
  for (const [at, word] of sentence.words.entries()) {
    Object.assign(word, word.id < pairs.length ? { head: word.id + 1, deprel: "dep" } : { head: 0, deprel: "root" });
    word.misc = pairs[at][1] ? [`${key}=${pairs[at][1]}`] : [];
  }
  return sentence;
}

const spelt = ({ words }) =>
  words.map((word) => word.form + (entityEntryOf(word)?.replace("NER=", "/") ?? "")).join(" ");
const speltIn = ({ entries }) => entries.map((entry) => spelt(sentenceIn(entry)));

describe("the parser", async () => {
  const train = toyTreebank(200, 1);
  for (const word of train.flatMap(({ words }) => words)) if (/^harbour/.test(word.form)) word.misc = ["NER=B-LOC"];
  const set = { ...NO_SEGMENTER, "recognizer.weight": 4 };
  const model = new File([await toyModel({ train, maxBatches: 250, set })], "toy.safetensors");
  const plain = new File([await toyModel({ set: NO_SEGMENTER })], "plain.safetensors");

  const [TEXT, FOUND] = ["the gulls sees the harbour .", "the gulls sees the harbour/B-LOC ."];
  const withRaw = (draft) => finished(appended(draft, [{ conllu: formatConllu(tagged(TEXT)), isRaw: true }]));
  const raw = await withRaw({ ...(await draftOf([tagged(TEXT)], model)), entries: [] });
  const afresh = async (text) => finished(parseAfresh(await draftOf([tagged(text)], model)));
  const corrected = (draft) =>
    finished(correct(draft, draft.entries[0].key, (own) => correctCell(own, 2, "upos", "X")));
  const split = (draft) => finished(reshape(draft, draft.entries[0].key, (own) => splitWord(own, 5, "har bour")));

  test("finds the entities of raw text, and both downloads carry them", async () => {
    expect(fileOf(raw)).toMatch(/\tharbour\t.*\tNER=B-LOC\b/);
    expect(svgOf(raw.entries.map(drawingOf)).source).toContain(">LOC<");
    expect(speltIn(await corrected(raw))).toEqual([FOUND]);
  });

  test("leaves none in raw text if it has no recognizer, unless the sentence is done", async () => {
    expect(speltIn(await finished(reconsidered(raw, { model: plain })))).toEqual([TEXT]);
    const done = setDone(raw, raw.entries[0].key, true);
    expect(speltIn(await finished(reconsidered(done, { model: plain })))).toEqual([FOUND]);
    expect(speltIn(await split(done))).toEqual(["the gulls sees the har/B-LOC bour/I-LOC ."]);
  });

  test("adds none to a file until it is parsed afresh, even if the trees are its own", async () => {
    const file = fileOf(raw).replace("NER=B-LOC", "_");
    const draft = await draftOf(file, model);
    expect([fileOf(draft), draft.entries[0].review.isOwn]).toEqual([file, true]);
    expect(speltIn(await corrected(draft))).toEqual([TEXT]);
    expect(speltIn(await finished(parseAfresh(draft)))).toEqual([FOUND]);
  });

  test("revises those that it has added to a file", async () => {
    const draft = await afresh(TEXT);
    const changed = reshape(draft, draft.entries[0].key, (own) => retyped(own, tagged("the gulls sees the ferry .")));
    expect(speltIn(await finished(changed))).toEqual(["the gulls sees the ferry ."]);
  });

  test.each(["the gulls/B-PER sees the harbour .", "the/O gulls sees the harbour ."])(
    "keeps those of %j",
    async (text) => {
      const draft = await corrected(await afresh(text));
      expect(speltIn(draft)).toEqual([text]);
      expect(speltIn(await finished(parseAfresh(reconsidered(draft, { model: plain }))))).toEqual([text]);
      const joined = joinWithNext(await withRaw(draft), draft.entries[0].key);
      expect(speltIn(await finished(parseAfresh(joined)))).toEqual([`${text} ${FOUND}`]);
    },
  );
});

describe("entities stay well formed", () => {
  test.each([
    ["a/B-X bc/I-X d/I-X", "a/B-X b/I-X c/I-X d/I-X"],
    ["a/B-X bc/B-X d", "a/B-X b/B-X c/I-X d"],
    ["a bc/S-X d/U-Y", "a b/B-X c/E-X d/U-Y"],
    ["a/O bc/U-X", "a/O b/B-X c/L-X"],
  ])("when a word of %j is split", (before, after) => {
    expect(spelt(splitWord(tagged(before), 2, "b c"))).toBe(after);
  });

  test.each([
    ["a/B-X b/B-X c/I-X", "a/B-X b c/B-X"],
    ["a b/B-X c", "a b c/B-X"],
    ["a b c/B-X d/I-X", "a b c/B-X d/I-X"],
    ["a b/B-X c/B-Y d/I-Y", "a b c/B-X d/B-Y"],
    ["a b/B-X c/E-X", "a b c/S-X"],
  ])("when two words of %j are joined", (before, after) => {
    expect(spelt(joinWords(tagged(before), 2))).toBe(after);
  });

  test.each([
    ["a c d", "a/B-X c/B-X d/I-X"],
    ["a b c e d", "a/B-X b/B-X c/I-X e/I-X d/I-X"],
    ["a e c d f", "a/B-X e/B-X c/I-X d/I-X f"],
    ["a", "a/B-X"],
  ])("when the text becomes %j", (text, after) => {
    expect(spelt(retyped(tagged("a/B-X b/B-X c/I-X d/I-X"), tagged(text)))).toBe(after);
  });

  test("when a sentence begins inside one, and they keep Stanza's key", () => {
    const parts = splitSentence(tagged("a/B-X b/I-X c/E-X", "ner"), 2, "");
    expect(parts.flatMap(({ words }) => words.flatMap(({ misc }) => misc))).toEqual(["ner=S-X", "ner=B-X", "ner=E-X"]);
  });
});
