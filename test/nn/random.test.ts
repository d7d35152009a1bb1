import { expect, test } from "vitest";
import { Random, scramble } from "../../src/nn/random.ts";

const COUNT = 20_000;
const draws = (draw: () => number, length = COUNT) => Array.from({ length }, draw);

test("scramble is MurmurHash3 of the empty string", () => {
  expect([0, 1, 0xffffffff].map(scramble)).toEqual([0, 0x514e28b7, 0x81f16f39]);
});

test("the keys decide a stream, and any change to them gives another", () => {
  const start = (...keys: (number | string)[]) => {
    const random = new Random(...keys);
    return draws(() => random.seed(), 4);
  };
  expect(start(1, "a")).toEqual(start(1, "a"));
  const seeds = [[], [1], [2], [1, 2], [2, 1], [12], [1, "a"], [1, "b"]].flatMap((keys) => start(...keys));
  expect(new Set(seeds).size).toBe(seeds.length);
  expect(seeds.filter((seed) => !Number.isInteger(seed) || seed < 0 || seed >= 2 ** 30)).toEqual([]);
});

test.each([
  ["uniform", { 0.1: 0.1, 0.5: 0.5, 0.95: 0.95 }],
  ["normal", { "-1.96": 0.025, 0: 0.5, 1: 0.8413 }],
  ["gumbel", { "-1": Math.exp(-Math.E), 0: Math.exp(-1), 2: Math.exp(-Math.exp(-2)) }],
] as const)("%s follows its distribution", (name, cumulative) => {
  const random = new Random(name);
  const sample = draws(() => random[name]());
  for (const [bound, share] of Object.entries(cumulative)) {
    const observed = sample.filter((value) => value < Number(bound)).length / COUNT;
    expect(Math.abs(observed - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / COUNT));
  }
});

test("neighbouring draws and neighbouring streams are uncorrelated", () => {
  const [a, b] = [new Random(1, 7), new Random(1, 8)].map((random) => draws(() => random.normal()));
  const correlation = (x: number[], y: number[]) => x.reduce((sum, value, i) => sum + value * y[i], 0) / x.length;
  expect(Math.abs(correlation(a, b))).toBeLessThan(4 / Math.sqrt(COUNT));
  expect(Math.abs(correlation(a.slice(1), a))).toBeLessThan(4 / Math.sqrt(COUNT));
});

test("shuffled gives every order equally often", () => {
  const [random, letters] = [new Random("shuffle"), Object.freeze([..."abc"])];
  const counts: Record<string, number> = {};
  for (let i = 0; i < COUNT; i++) {
    const order = random.shuffled(letters).join("");
    counts[order] = (counts[order] ?? 0) + 1;
  }
  expect(Object.keys(counts).sort()).toEqual(["abc", "acb", "bac", "bca", "cab", "cba"]);
  for (const count of Object.values(counts)) expect(Math.abs(count / COUNT - 1 / 6)).toBeLessThan(0.01);
});
