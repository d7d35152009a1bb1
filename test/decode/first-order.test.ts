import { describe, expect, test } from "vitest";
import { chuLiuEdmonds } from "../../src/decode/chu-liu-edmonds.ts";
import { eisner } from "../../src/decode/eisner.ts";
import { treeMarginals } from "../../src/decode/matrix-tree.ts";
import { allTrees, enumeratedMarginals, highest, isProjective, isSingleRootTree, treeScore } from "./enumerate.ts";
import { arcsFrom, randomArcs, scoreKinds, seeded } from "./random-scores.ts";

const withCode = (code) => expect.objectContaining({ name: "RootwardError", code });
const largestDifference = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

test("the enumerator finds n^(n−1) trees, and the known number of projective ones", () => {
  const trees = [1, 2, 3, 4, 5, 6].map((words) => allTrees(arcsFrom(words, () => 0)));
  expect(trees.map((all) => all.length)).toEqual([1, 2, 9, 64, 625, 7776]);
  expect(trees.map((all) => all.filter(isProjective).length)).toEqual([1, 2, 7, 30, 143, 728]);
});

describe.each(Object.keys(scoreKinds))("on %s scores", (kind) => {
  const tables = kind.startsWith("masked")
    ? randomArcs(kind, 280, 7)
    : [...randomArcs(kind, 100, 5), ...randomArcs(kind, 12, 6)];
  const cases = tables.map((arcs) => ({ arcs, trees: allTrees(arcs) }));

  test.each([
    ["Chu-Liu-Edmonds", chuLiuEdmonds, () => true],
    ["Eisner", eisner, isProjective],
  ])("%s finds a best tree, or that there is none", (_, decode, isAllowed) => {
    for (const { arcs, trees } of cases) {
      const best = highest(trees.filter(isAllowed), (tree) => treeScore(arcs, tree));
      if (best === -Infinity) {
        expect(() => decode(arcs)).toThrow(withCode("DECODE_NO_TREE"));
        continue;
      }
      const heads = decode(arcs);
      expect(heads[0] === -1 && isSingleRootTree(heads) && isAllowed(heads)).toBe(true);
      expect(treeScore(arcs, heads)).toBeCloseTo(best, 9);
    }
  });

  test("log Z and the marginals match enumeration, with exact zeros for absent arcs", () => {
    for (const { arcs, trees } of cases) {
      if (trees.length === 0) {
        expect(() => treeMarginals(arcs)).toThrow(withCode("DECODE_NO_TREE"));
        continue;
      }
      const expected = enumeratedMarginals(arcs, trees);
      const { logPartition, marginals } = treeMarginals(arcs);
      expect(logPartition).toBeCloseTo(expected.logPartition, 9);
      expect(largestDifference(marginals.values, expected.marginals.values)).toBeLessThan(1e-10);
      expect(marginals.values.every((value, i) => Number.isFinite(arcs.values[i]) || value === 0)).toBe(true);
    }
  });
});

describe("marginals", () => {
  test("are the gradient of log Z", () => {
    const arcs = arcsFrom(12, scoreKinds.gaussian(seeded(1)));
    const nudged = (index, by) => ({ ...arcs, values: arcs.values.with(index, arcs.values[index] + by) });
    const slopes = arcs.values.map(
      (_, i) => (treeMarginals(nudged(i, 1e-5)).logPartition - treeMarginals(nudged(i, -1e-5)).logPartition) / 2e-5,
    );
    expect(largestDifference(treeMarginals(arcs).marginals.values, slopes)).toBeLessThan(1e-8);
  });

  test.each([40, 200, 5000])("survive pairs of words that prefer each other by %i", (gap) => {
    const random = seeded(gap);
    const arcs = arcsFrom(6, (head, dep) => random.normal() + (Math.ceil(head / 2) === Math.ceil(dep / 2) ? gap : 0));
    const expected = enumeratedMarginals(arcs).marginals.values;
    expect(largestDifference(treeMarginals(arcs).marginals.values, expected)).toBeLessThan(1e-10);
  });

  test("survive a long chain whose only tree goes against every word's wish", () => {
    const arcs = arcsFrom(100, (head, dep) => (head === dep - 1 ? -50 : head === dep + 1 ? 0 : -Infinity));
    const { logPartition, marginals } = treeMarginals(arcs);
    expect(logPartition).toBeCloseTo(-5000, 8);
    for (let dep = 1; dep <= 100; dep++) expect(marginals.values[dep * 101 + dep - 1]).toBeCloseTo(1, 9);
  });

  test.each([
    [500, "confident"],
    [150, "extreme"],
  ])("of %i words with %s scores sum to 1 for each word and for the root", (words, kind) => {
    const arcs = arcsFrom(words, scoreKinds[kind](seeded(2)));
    const { logPartition, marginals } = treeMarginals(arcs);
    const sums = new Float64Array(arcs.size);
    marginals.values.forEach((value, i) => {
      sums[Math.floor(i / arcs.size)] += value;
      if (i % arcs.size === 0) sums[0] += value;
    });
    expect(largestDifference(sums, new Float64Array(arcs.size).fill(1))).toBeLessThan(1e-9);
    // Z lies between the best tree's weight and n^(n−1) times as much.
    const excess = logPartition - treeScore(arcs, chuLiuEdmonds(arcs));
    expect(excess).toBeGreaterThan(-1e-6);
    expect(excess).toBeLessThan(words * Math.log(words));
  });
});

test("on long sentences the best tree is the one on which sharpened marginals concentrate", () => {
  for (const kind of ["gaussian", "root-heavy", "masked"]) {
    const arcs = arcsFrom(60, scoreKinds[kind](seeded(3)));
    const { logPartition } = treeMarginals({ ...arcs, values: arcs.values.map((score) => score * 1e6) });
    expect(treeScore(arcs, chuLiuEdmonds(arcs))).toBeCloseTo(logPartition / 1e6, 5);
  }
});

test.each([chuLiuEdmonds, eisner])("%o gives a tree of 300 words whose scores are all equal", (decode) => {
  expect(isSingleRootTree(decode(arcsFrom(300, () => 1)))).toBe(true);
});

describe.each([chuLiuEdmonds, eisner, treeMarginals])("%o", (decode) => {
  test.each([Number.NaN, Infinity])("names an arc whose score is %d", (bad) => {
    for (const head of [0, 1, 3]) {
      const arcs = arcsFrom(3, (h, dep) => (h === head && dep === 2 ? bad : h));
      expect(() => decode(arcs)).toThrow(`arc ${head} → 2 is ${bad}`);
    }
  });

  test("reads float32 scores", () => {
    const arcs = arcsFrom(9, scoreKinds.tied(seeded(4)));
    expect(decode({ size: arcs.size, values: Float32Array.from(arcs.values) })).toEqual(decode(arcs));
  });
});
