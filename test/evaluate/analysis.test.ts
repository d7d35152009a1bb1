import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluateSystems } from "../../src/evaluate/systems.ts";
import { corrupt } from "./corrupt.ts";
import { arbitraryTreebank, tree } from "./trees.ts";

const analyse = (gold, system, options = {}) =>
  evaluateSystems({ file: "gold", sentences: gold }, [{ file: "system", sentences: system }], options).systems[0];

const countsOf = ({ correct, total }) => [correct, total];
const filled = (buckets) =>
  Object.fromEntries(buckets.filter(({ total }) => total > 0).map((bucket) => [bucket.range, countsOf(bucket)]));
const sum = (items, key) => items.reduce((total, item) => total + item[key], 0);

test("the analyses follow their definitions, applied word by word", () => {
  const property = fc.property(arbitraryTreebank, fc.nat(1000), (gold, seed) => {
    const system = corrupt(gold, { seed, annotation: 0.15 });
    const arc = ({ id, head, deprel }) => `${head} ${id} ${deprel.split(":")[0]}`;
    const rows = gold.flatMap(({ words }, index) => {
      const ancestors = (id) => (id === 0 ? [] : [words[id - 1].head, ...ancestors(words[id - 1].head)]);
      const arcsFrom = (among, id) => String(among.filter(({ head }) => head === id).map(arc));
      return words.map((word) => ({
        right: arc(word) === arc(system[index].words[word.id - 1]),
        depth: ancestors(word.id).length - 1,
        length: word.head && Math.abs(word.head - word.id),
        crossing: words.some(({ id }) => (id - word.id) * (id - word.head) < 0 && !ancestors(id).includes(word.head)),
        modifiers: [arcsFrom(words, word.id), arcsFrom(system[index].words, word.id)],
      }));
    });
    const tally = (items, isRight = ({ right }) => right) => [items.filter(isRight).length, items.length];
    const by = (key) =>
      Array.from({ length: 11 }, (_, step) => tally(rows.filter((row) => Math.min(row[key], 10) === step)));

    const found = analyse(gold, system);
    expect(found.byDepth.map(countsOf)).toEqual(by("depth"));
    expect(found.byDependencyLength.map(countsOf)).toEqual(by("length"));
    expect(countsOf(found.nonProjectiveRecall.labelled)).toEqual(tally(rows.filter((row) => row.crossing)));
    const heads = rows.filter(({ modifiers }) => modifiers[0] !== "");
    expect(countsOf(found.modifierSetMatch.labelled)).toEqual(tally(heads, ({ modifiers: [a, b] }) => a === b));
    const sameHeads = ({ words }, index) => words.every(({ head }, at) => head === system[index].words[at].head);
    expect(countsOf(found.sentenceMatch.unlabelled)).toEqual(tally(gold, sameHeads));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("however the text is cut, the parts add up to LAS and survive JSON", () => {
  const property = fc.property(arbitraryTreebank, fc.nat(1000), fc.boolean(), (gold, seed, punctuation) => {
    const found = analyse(gold, corrupt(gold, { seed, annotation: 0.1, segmentation: 0.1 }), { punctuation });
    const { LAS, UAS } = found.metrics;
    for (const buckets of [found.bySentenceLength, found.byDependencyLength, found.byDepth]) {
      expect([sum(buckets, "correct"), sum(buckets, "total")]).toEqual([LAS.correct, LAS.gold]);
    }
    for (const key of ["correct", "gold", "system"]) expect(sum(found.relations, key)).toBe(LAS[key]);
    expect(sum(found.confusions, "rightHead")).toBe(UAS.correct - LAS.correct);
    expect(JSON.parse(JSON.stringify(found))).toEqual(found);
  });
  fc.assert(property, { seed: 1 });
});

const chain = (length) => tree(Array.from({ length }, (_, index) => `w/${index}`).join(" "));

test("sentence lengths fall into tens, and an empty bucket has no percentage", () => {
  const gold = [10, 11, 50, 51, 90].map(chain);
  const buckets = analyse(gold, gold).bySentenceLength;
  expect(filled(buckets)).toEqual({ "1-10": [10, 10], "11-20": [11, 11], "41-50": [50, 50], "51+": [141, 141] });
  expect(buckets[2]).toEqual({ range: "21-30", percent: null, correct: 0, total: 0 });
});

test("a very deep tree does not overflow the stack", () => {
  const gold = [chain(20_000)];
  expect(filled(analyse(gold, gold).byDepth)["10+"]).toEqual([19_990, 19_990]);
});

test("a sentence that runs on into the next matches neither", () => {
  const found = analyse([tree("a/0 b/1"), tree("c/0"), tree("d/0")], [tree("a/0 b/1 c/1"), tree("d/0")]);
  expect(countsOf(found.sentenceMatch.unlabelled)).toEqual([1, 3]);
  expect(countsOf(found.modifierSetMatch.unlabelled)).toEqual([0, 1]);
});

test("without punctuation, its arcs spoil no match and a sentence of it is not counted", () => {
  const [gold, system] = [1, 2].map((head) => [tree(`a/0 b/1 ./${head}`), tree("…/0")]);
  expect(countsOf(analyse(gold, system).sentenceMatch.labelled)).toEqual([1, 2]);
  expect(countsOf(analyse(gold, system).modifierSetMatch.labelled)).toEqual([0, 1]);
  const found = analyse(gold, system, { punctuation: false });
  expect(countsOf(found.sentenceMatch.labelled)).toEqual([1, 1]);
  expect(countsOf(found.modifierSetMatch.labelled)).toEqual([1, 1]);
});

test("relations and confusions come commonest first", () => {
  const gold = tree("a/0/root b/1/obl c/1/obl:tmod d/1/obl e/1/obj");
  const { relations, confusions } = analyse([gold], [tree("a/0/root b/1/nmod c/2/nmod d/1/obl e/1/obl")]);
  expect(relations.map(({ relation, correct, gold, system }) => [relation, correct, gold, system])).toEqual([
    ["obl", 1, 3, 2],
    ["obj", 0, 1, 0],
    ["root", 1, 1, 1],
    ["nmod", 0, 0, 2],
  ]);
  expect(confusions).toEqual([
    { gold: "obl", system: "nmod", count: 2, rightHead: 1 },
    { gold: "obj", system: "obl", count: 1, rightHead: 1 },
  ]);
});
