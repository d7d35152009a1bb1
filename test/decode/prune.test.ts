import { expect, test } from "vitest";
import { pruneArcs } from "../../src/decode/prune.ts";
import { arcsFrom, seeded } from "./random-scores.ts";

const keptHeads = (arcs, dep, size = 6) =>
  [...arcs].filter((arc) => Math.floor(arc / size) === dep).map((arc) => arc % size);
const marginals = arcsFrom(5, (head) => [0.3, 0.1, 0.5, 0.0001, 0, 0.1][head]);

test("keeps the likeliest heads that pass the threshold", () => {
  const random = seeded(1);
  const table = arcsFrom(30, () => Math.exp(4 * random.normal()));
  for (const maxHeads of [1, 4, 30]) {
    const arcs = pruneArcs(table, { maxHeads, threshold: 1e-3, keep: [] });
    for (let dep = 1; dep <= 30; dep++) {
      const of = (head) => table.values[dep * 31 + head];
      const ranked = [...Array(31).keys()].filter((head) => head !== dep).sort((a, b) => of(b) - of(a));
      const expected = ranked.slice(0, maxHeads).filter((head) => of(head) >= 1e-3 * of(ranked[0]));
      expect(keptHeads(arcs, dep, 31)).toEqual(expected.sort((a, b) => a - b));
    }
  }
});

test("never keeps an impossible arc, even with no threshold", () => {
  expect(keptHeads(pruneArcs(marginals, { maxHeads: 10, threshold: 0, keep: [] }), 1)).toEqual([0, 2, 3, 5]);
});

test("adds the arcs that must be kept, beyond the limit", () => {
  const keep = [[-1, 4, -1, -1, -1, -1], Int32Array.of(-1, 3, 0, 2, 2, 2)];
  const arcs = pruneArcs(marginals, { maxHeads: 1, threshold: 0.5, keep });
  expect([1, 2, 5].map((dep) => keptHeads(arcs, dep))).toEqual([[2, 3, 4], [0], [2]]);
});
