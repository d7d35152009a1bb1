import { describe, expect, test } from "vitest";
import * as decode from "../../src/entries/decode.ts";

const { arcMarginals, decodeProjectiveTree, decodeSecondOrder, decodeTree } = decode;
const failure = (code, words) => expect.objectContaining({ code, message: expect.stringContaining(words) });

// "She ate fish with chopsticks", as in docs/decoding.md.
const _ = -Infinity;
const rows = [
  [_, _, _, _, _, _],
  [0, _, 5, 1, _, _],
  [6, 1, _, 1, _, _],
  [0, _, 4, _, _, _],
  [_, _, 1, 1, _, 5],
  [_, _, 2, 3, 0, _],
];
const arcs = { size: 6, values: Float64Array.from(rows.flat()) };

test("exports only the five decoders", () => {
  expect(Object.keys(decode).sort()).toEqual([
    "arcMarginals",
    "decodeBestTrees",
    "decodeProjectiveTree",
    "decodeSecondOrder",
    "decodeTree",
  ]);
});

test("the manual's examples give the results that it prints", () => {
  expect([...decodeTree(arcs)]).toEqual([-1, 2, 0, 2, 5, 3]);
  expect(arcMarginals(arcs).marginals.values[5 * 6 + 3]).toBeCloseTo(0.73, 2);
  const tree = decodeSecondOrder({
    arcs,
    sibling: (head, inner, outer) => (head === 2 && inner === 3 && outer === 5 ? 2 : 0),
    grandparent: (grandparent, head, dep) => (grandparent === 3 && head === 5 && dep === 4 ? -0.5 : 0),
  });
  expect(tree).toMatchObject({ heads: Int32Array.of(-1, 2, 0, 2, 5, 2), score: 24, status: "certified" });
});

test("only the projective decoder refuses crossing arcs", () => {
  const crossing = { size: 4, values: Float32Array.of(0, 0, 0, 0, 0, 0, 1, 9, 9, 0, 0, 0, 0, 0, 9, 0) };
  expect([...decodeTree(crossing)]).toEqual([-1, 3, 0, 2]);
  expect([...decodeProjectiveTree(crossing)]).toEqual([-1, 2, 0, 2]);
});

test("a sentence of no words has the empty tree", () => {
  const empty = { size: 1, values: new Float64Array(1) };
  for (const heads of [decodeTree(empty), decodeProjectiveTree(empty), decodeSecondOrder({ arcs: empty }).heads]) {
    expect([...heads]).toEqual([-1]);
  }
  expect(arcMarginals(empty).logPartition).toBe(0);
});

describe.each([
  ["decodeTree", decodeTree],
  ["decodeProjectiveTree", decodeProjectiveTree],
  ["arcMarginals", arcMarginals],
  ["decodeSecondOrder", (table) => decodeSecondOrder({ arcs: table })],
])("%s", (_name, run) => {
  test.each([
    [null, "DECODE_BAD_SHAPE", "size is undefined"],
    [rows, "DECODE_BAD_SHAPE", "size is undefined"],
    [{ ...arcs, size: 2.5 }, "DECODE_BAD_SHAPE", "size is 2.5"],
    [{ ...arcs, size: 5 }, "DECODE_BAD_SHAPE", "needs 25 values, not 36"],
    [{ size: 6 }, "DECODE_BAD_SHAPE", "Float64Array"],
    [{ size: 6, values: rows.flat() }, "DECODE_BAD_SHAPE", "Float64Array"],
    [{ size: 6, values: arcs.values.with(8, Number.NaN) }, "DECODE_BAD_SCORE", "2 → 1 is NaN"],
    [{ size: 6, values: arcs.values.slice().fill(_, 30) }, "DECODE_NO_TREE", "reaches every word"],
  ])("refuses bad input %#", (input, code, words) => {
    expect(() => run(input)).toThrow(failure(code, words));
  });

  test("leaves the scores as they were", () => {
    run(arcs);
    expect([...arcs.values]).toEqual(rows.flat());
  });
});

test.each([
  [arcs, {}, "DECODE_BAD_SHAPE", "arcs is missing"],
  [{ arcs, siblings: () => 1 }, {}, "DECODE_BAD_SHAPE", 'no part type "siblings"'],
  [{ arcs, sibling: [] }, {}, "DECODE_BAD_SHAPE", "sibling must be a function"],
  [{ arcs, sibling: () => undefined }, {}, "DECODE_BAD_SCORE", "sibling part (0, 0, 1) is NaN"],
  [{ arcs, grandparent: () => -Infinity }, {}, "DECODE_BAD_SCORE", "grandparent part"],
  [{ arcs }, null, "DECODE_BAD_OPTION", "must be an object"],
  [{ arcs }, { iterations: 5 }, "DECODE_BAD_OPTION", 'no option "iterations"'],
  [{ arcs }, { maxIterations: 0 }, "DECODE_BAD_OPTION", "maxIterations is 0"],
  [{ arcs }, { stepSize: -1 }, "DECODE_BAD_OPTION", "stepSize is -1"],
  [{ arcs }, { maxBranches: 0.5 }, "DECODE_BAD_OPTION", "maxBranches is 0.5"],
])("decodeSecondOrder refuses bad input %#", (scores, options, code, words) => {
  expect(() => decodeSecondOrder(scores, options)).toThrow(failure(code, words));
});
