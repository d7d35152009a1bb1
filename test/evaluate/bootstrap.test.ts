import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluateSystems } from "../../src/evaluate/systems.ts";
import { corrupt } from "./corrupt.ts";
import { arbitraryTree, tree } from "./trees.ts";

const named = (sentences) => ({ file: "trees", sentences });
const compare = (gold, systems, options = {}) => evaluateSystems(named(gold), systems.map(named), options);

const treebank = fc.sample(arbitraryTree, { seed: 1, numRuns: 60 });
const noisy = (seed) => corrupt(treebank, { seed, annotation: 0.1, segmentation: 0.03 });

test("the interval agrees with the normal approximation for paired sentences", () => {
  const sentences = (isRight) => Array.from({ length: 1000 }, (_, at) => tree(isRight(at) ? "a/0 b/1" : "a/2 b/0"));
  // The second system wins 100 sentences and loses 50. Unpaired, the interval would be nearly twice as wide.
  const systems = [sentences((at) => at < 500), sentences((at) => at >= 50 && at < 600)];
  const gold = sentences(() => true);
  const { difference, low, high } = compare(gold, systems).comparisons[0].metrics.UAS;
  const margin = 100 * 1.96 * Math.sqrt((0.15 - 0.05 ** 2) / 1000);
  expect(difference).toBeCloseTo(5, 10);
  expect(Math.abs(low - (5 - margin))).toBeLessThan(0.15);
  expect(Math.abs(high - (5 + margin))).toBeLessThan(0.15);
});

test("every pair is compared, by the F1 of the metrics even when the cuts differ", () => {
  const { systems, comparisons } = compare(treebank, [noisy(1), noisy(2), noisy(3)], { punctuation: false });
  expect(comparisons.map(({ baseline, system }) => `${baseline}${system}`)).toEqual(["01", "02", "12"]);
  for (const { baseline, system, metrics } of comparisons) {
    for (const [name, { difference, low, high }] of Object.entries(metrics)) {
      expect(difference).toBe(systems[system].metrics[name].f1 - systems[baseline].metrics[name].f1);
      expect(low).toBeLessThan(difference);
      expect(high).toBeGreaterThan(difference);
    }
  }
});

test("a system does not differ from itself", () => {
  expect(compare(treebank, [noisy(1), noisy(1)]).comparisons[0].metrics.LAS).toEqual({
    difference: 0,
    low: 0,
    high: 0,
  });
});

test("the seed alone decides an interval, whatever other systems are present", () => {
  const first = (systems, seed) => compare(treebank, systems.map(noisy), { seed, resamples: 200 }).comparisons[0];
  expect(first([1, 2, 3], 7)).toEqual(first([1, 2], 7));
  expect(first([1, 2], 8)).not.toEqual(first([1, 2], 7));
});

test("bad options are refused", () => {
  expect(() => compare(treebank, [])).toThrow(/at least one system/);
  expect(() => compare(treebank, [treebank], { resamples: 0 })).toThrow(/resamples is 0/);
  expect(() => compare(treebank, [treebank], { seed: 0.5 })).toThrow(/seed is 0.5/);
});
