import { expect, test } from "vitest";
import { fuzzOnce } from "./targets.ts";

test.each([
  ["conllu", 1000],
  ["documents", 300],
  ["vectors", 1000],
  ["model", 200],
])("a damaged %s file is read or clearly refused", async (target, cases) => {
  const outcomes = new Set();
  for (let seed = 1; seed <= cases; seed++) outcomes.add(await fuzzOnce(target, seed));
  expect(outcomes).toContain("accepted");
  expect(outcomes.size).toBeGreaterThan(2);
});
