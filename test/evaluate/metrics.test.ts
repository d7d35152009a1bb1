import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/evaluate/metrics.ts";
import { corrupt } from "./corrupt.ts";
import { arbitraryTreebank, tree, withMultiword } from "./trees.ts";

const countsOf = ({ correct, gold, system }) => [correct, gold, system];

function edited(sentence, id, cells) {
  const copy = structuredClone(sentence);
  Object.assign(copy.words[id - 1], cells);
  return copy;
}

describe("with the same words", () => {
  const gold = edited(tree("The/2/det dog/3/nsubj barks/0/root ./3/punct"), 2, {
    lemma: "dog",
    feats: { Case: "Nom", Number: "Sing" },
  });

  test.each([
    ["a head", 2, { head: 4 }, ["UAS", "LAS", "CLAS", "MLAS", "BLEX"]],
    ["the head of punctuation", 4, { head: 2 }, ["UAS", "LAS"]],
    ["the head of a function word", 1, { head: 4 }, ["UAS", "LAS", "MLAS"]],
    ["a relation", 2, { deprel: "obj" }, ["LAS", "CLAS", "MLAS", "BLEX"]],
    ["a relation's subtype", 2, { deprel: "nsubj:pass" }, []],
    ["the tag of a function word", 1, { upos: "X" }, ["UPOS", "AllTags", "MLAS"]],
    ["the tag of punctuation", 4, { upos: "X" }, ["UPOS", "AllTags"]],
    ["an XPOS", 2, { xpos: "NN" }, ["XPOS", "AllTags"]],
    ["a universal feature", 2, { feats: { Case: "Nom" } }, ["UFeats", "AllTags", "MLAS"]],
    ["other features and their order", 2, { feats: { Typo: "Yes", Number: "Sing", Case: "Nom" } }, []],
    ["a lemma", 2, { lemma: null }, ["Lemmas", "BLEX"]],
    ["a lemma that gold lacks", 3, { lemma: "meow" }, []],
    ["spaces in a form", 3, { form: "ba\u00a0r ks" }, []],
  ])("changing %s lowers the right metrics", (_, id, cells, lowered) => {
    const { metrics } = evaluate([gold], [edited(gold, id, cells)]);
    expect(Object.keys(metrics).filter((name) => metrics[name].f1 < 100)).toEqual(lowered);
  });

  test("CLAS counts each side's own content words", () => {
    const { CLAS } = evaluate([gold], [edited(gold, 1, { deprel: "amod" })]).metrics;
    expect(CLAS).toMatchObject({ correct: 2, gold: 2, system: 3, recall: 100, f1: 80 });
    expect(CLAS.precision).toBeCloseTo(66.667, 3);
  });

  test("punctuation is left out by its form, whatever its relation", () => {
    const words = (head) => tree(`go/0/root «…»/${head}/dep $/1/punct a./1/punct !/1/punct`);
    const { metrics } = evaluate([words(1)], [words(3)], { punctuation: false });
    expect(countsOf(metrics.LAS)).toEqual([3, 3, 3]);
    expect(countsOf(metrics.Tokens)).toEqual([5, 5, 5]);
    expect(evaluate([words(1)], [words(3)]).metrics.LAS.f1).toBe(80);
  });

  test("a metric with nothing to count is 0", () => {
    const { LAS } = evaluate([tree("!/0")], [tree("!/0")], { punctuation: false }).metrics;
    expect(LAS).toEqual({
      precision: 0,
      recall: 0,
      f1: 0,
      correct: 0,
      gold: 0,
      system: 0,
      aligned: 0,
      alignedAccuracy: 0,
    });
  });
});

describe("with different cuts", () => {
  test("a word is wrong when it or its head is cut differently", () => {
    const { metrics } = evaluate([tree("in/3 New/3 York/4 now/0")], [tree("in/2 NewYork/3 now/0")]);
    expect(countsOf(metrics.Words)).toEqual([2, 4, 3]);
    expect(metrics.UAS).toMatchObject({ correct: 1, aligned: 2, alignedAccuracy: 50 });
  });

  test("words align across sentence boundaries", () => {
    const { metrics } = evaluate(
      [tree("a/0 b/1"), tree("c/0 d/1"), tree("e/0")],
      [tree("a/0 b/1 c/1 d/3"), tree("e/0")],
    );
    expect(countsOf(metrics.Sentences)).toEqual([1, 3, 2]);
    expect(countsOf(metrics.UAS)).toEqual([4, 5, 5]);
  });

  test.each([
    ["in another case", withMultiword(tree("DE/3 O/3 mar/0"), 1, 2, "do"), 2, 3],
    ["with one word wrong", withMultiword(tree("de/3 a/3 mar/0"), 1, 2, "do"), 2, 2],
    ["unexpanded", tree("do/2 mar/0"), 2, 1],
    ["as plain tokens", tree("d/3 o/3 mar/0"), 1, 2],
    ["inside a longer one", withMultiword(tree("de/3 o/3 mar/0"), 1, 3, "domar"), 0, 3],
  ])("a multiword token %s", (_, system, tokens, words) => {
    const { metrics } = evaluate([withMultiword(tree("de/3 o/3 mar/0"), 1, 2, "do")], [system]);
    expect([metrics.Tokens.correct, metrics.Words.correct]).toEqual([tokens, words]);
  });

  test("any annotation is perfect against itself, and swapping sides swaps the token counts", () => {
    const property = fc.property(arbitraryTreebank, fc.nat(1000), (gold, seed) => {
      const system = corrupt(gold, { seed, annotation: 0.2, segmentation: 0.2 });
      for (const score of Object.values(evaluate(system, system).metrics)) expect(score.correct).toBe(score.gold);
      expect(evaluate(gold, system).metrics.Tokens.recall).toBe(evaluate(system, gold).metrics.Tokens.precision);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("bad input", () => {
  const from = (file, description) => ({ ...tree(description), source: { file, line: 10, wordsLine: 10 } });

  test("differing texts are shown with their places", () => {
    expect(() => evaluate([from("g.conllu", "a/0 cat/1")], [from("s.conllu", "a/0 cot/1")])).toThrow(
      /g\.conllu:11.*"cat"\n.*s\.conllu:11.*"cot"/,
    );
  });

  test.each([
    ["a truncated system", [from("s.conllu", "é/0")], /s\.conllu:10.*the text ends/],
    ["an empty system", [], /system: there are no sentences/],
    ["another normal form", [tree("e\u0301/0 b/1")], /Unicode normalisation/],
    ["a blank form", [edited(from("s.conllu", "é/0 x/1 b/1"), 2, { form: "\u00a0" })], /s\.conllu:11.*spaces/],
    ["a cycle", [from("s.conllu", "é/2 b/1")], /s\.conllu:1[01]/],
    ["two roots", [from("s.conllu", "é/0/root b/0")], /s\.conllu:1[01].*root/],
    ["a missing head", [from("s.conllu", "é/0 b/_")], /s\.conllu:11/],
    ["a head out of range", [from("s.conllu", "é/0 b/3")], /s\.conllu:11/],
  ])("%s is refused", (_, system, message) => {
    expect(() => evaluate([tree("é/0 b/1")], system)).toThrow(message);
  });

  test("but trees from before UD may have several roots", () => {
    expect(evaluate([tree("a/0/ROOT b/0/ROOT")], [tree("a/0/ROOT b/1/ROOT")]).metrics.UAS.f1).toBe(50);
  });

  test("a misspelt option, or something that is no sentence, is refused", () => {
    expect(() => evaluate([tree("a/0")], [tree("a/0")], { punct: false })).toThrow(/punct/);
    expect(() => evaluate([tree("a/0")], [["a"]])).toThrow(/A Sentence has/);
  });

  test("empty gold data is refused", () => {
    expect(() => evaluate([], [])).toThrow(/no sentences/);
  });
});
