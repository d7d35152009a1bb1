import { describe, expect, test } from "vitest";
import { decodeBestTrees, decodeTree } from "../../src/entries/decode.ts";
import { allTrees, enumeratedMarginals, isSingleRootTree, treeScore } from "./enumerate.ts";
import { arcsFrom, randomArcs, scoreKinds, seeded } from "./random-scores.ts";

function expectBestOf(arcs, count) {
  const all = allTrees(arcs);
  if (all.length === 0) return expect(() => decodeBestTrees(arcs, count)).toThrow(/no tree/);
  const expected = all.map((tree) => treeScore(arcs, tree)).sort((a, b) => b - a);
  const { logPartition } = enumeratedMarginals(arcs, all);
  const found = decodeBestTrees(arcs, count);
  expect(new Set(found.map(({ heads }) => heads.join())).size).toBe(Math.min(count, all.length));
  const wrong = found.filter(
    ({ heads, score, probability }, rank) =>
      !isSingleRootTree(heads) ||
      score !== treeScore(arcs, heads) ||
      !(Math.abs(score - expected[rank]) < 1e-9) ||
      !(Math.abs(probability - Math.exp(score - logPartition)) < 1e-9),
  );
  expect(wrong).toEqual([]);
}

describe.each(Object.keys(scoreKinds))("%s scores", (kind) => {
  test("every tree comes once, in the order of enumeration", () => {
    for (const arcs of randomArcs(kind, 40, 5)) expectBestOf(arcs, Infinity);
  });
  test("the first 30 are the best 30", () => {
    for (const arcs of randomArcs(kind, 30, 6)) expectBestOf(arcs, 30);
  });
});

test("ties that rounding breaks lose no tree", () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = seeded(seed);
    expectBestOf(
      arcsFrom(5, () => 0.1 * random.below(5) - 0.3),
      Infinity,
    );
  }
  expectBestOf(
    arcsFrom(5, () => 0),
    Infinity,
  );
});

test("in a long sentence, no change of one head gives a better tree than the last that is not listed", () => {
  const arcs = arcsFrom(40, scoreKinds.gaussian(seeded(1)));
  const found = decodeBestTrees(arcs, 25);
  expect(found[0].heads).toEqual(decodeTree(arcs));
  const listed = new Set(found.map(({ heads }) => heads.join()));
  const neighbours = found.flatMap(({ heads }) =>
    Array.from({ length: 40 * 41 }, (_, arc) => heads.with(1 + (arc % 40), Math.floor(arc / 40))),
  );
  const better = neighbours.filter((heads) => treeScore(arcs, heads) > found[24].score && isSingleRootTree(heads));
  expect(better.filter((heads) => !listed.has(heads.join()))).toEqual([]);
});

test("a sentence of no words has one tree, and the scores are left alone", () => {
  expect(decodeBestTrees({ size: 1, values: new Float32Array(1) }, 3)).toEqual([
    { heads: Int32Array.of(-1), score: 0, probability: 1 },
  ]);
  const [arcs, copy] = [0, 0].map((seed) => arcsFrom(4, scoreKinds.gaussian(seeded(seed))));
  decodeBestTrees(arcs, 10);
  expect(arcs).toEqual(copy);
});

test.each([0, -1, 1.5, Number.NaN, undefined])("%s trees are refused", (count) => {
  expect(() => decodeBestTrees(randomArcs("gaussian", 1, 1)[0], count)).toThrow(/Use a whole number from 1/);
});
