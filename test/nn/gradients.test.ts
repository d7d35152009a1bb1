import { describe, expect, test } from "vitest";
import { Activation } from "../../src/nn/kernels.ts";
import { createLinear } from "../../src/nn/linear.ts";
import { createLstm } from "../../src/nn/lstm.ts";
import { columnsOf, repeated, rowsOf } from "../../src/nn/matrix.ts";
import * as operations from "../../src/nn/operations.ts";
import { normal } from "../../src/nn/parameters.ts";
import { arrangeSequences } from "../../src/nn/sequences.ts";
import { crossEntropy } from "../../src/nn/softmax.ts";
import { type Tape, type Tensor, view } from "../../src/nn/tape.ts";
import { checkGradients } from "./gradient-check.ts";

/** Checks a function of tensors whose shapes are written like "3×4 3×1". The input at `constantAt` has no gradient. */
function check(shapes: string, apply: (tape: Tape, ...inputs: Tensor[]) => Tensor | number, constantAt = -1) {
  checkGradients((parameters) => {
    const inputs = shapes.split(" ").map((shape, i) => {
      const [rows, cols] = shape.split("×").map(Number);
      return parameters.table(`input ${i}`, rows, cols, i === constantAt ? null : normal(1));
    });
    return (tape) => apply(tape, ...inputs);
  });
}

const indices = (...values: number[]) => Int32Array.from(values);
const triples = indices(0, 0, 1, 2, 1, 1, -1, 3, 1, -1, 2, -1, 0, 0, 0, 0);

describe("operations", () => {
  const cases: [name: string, ...Parameters<typeof check>][] = [
    ["add", "3×4 3×4", (tape, a, b) => operations.add(tape, a, b, -0.5)],
    [
      "add of a repeated row",
      "3×4 1×4",
      (tape, a, b) =>
        operations.add(
          tape,
          a,
          view(b, (row) => repeated(row, 3)),
        ),
    ],
    ["addTo", "3×4 3×4", (tape, a, b) => operations.addTo(tape, operations.add(tape, a, b), b)],
    [
      "inRowBlocks",
      "50×2",
      (tape, x) =>
        operations.inRowBlocks(tape, 50, 3, (first, count) =>
          operations.appendOne(
            tape,
            view(x, (all) => rowsOf(all, first, count)),
          ),
        ),
    ],
    ["multiplyElements", "3×4 3×4", operations.multiplyElements],
    ["multiplyElements of a tensor by itself", "3×4", (tape, x) => operations.multiplyElements(tape, x, x)],
    ["scaleRows", "3×4 3×1", operations.scaleRows],
    ["activate by relu", "3×4", (tape, x) => operations.activate(tape, x, Activation.relu)],
    ["activate by sigmoid", "3×4", (tape, x) => operations.activate(tape, x, Activation.sigmoid)],
    ["activate by tanh", "3×4", (tape, x) => operations.activate(tape, x, Activation.tanh)],
    ["activate by hard tanh", "3×4", (tape, x) => operations.activate(tape, x, Activation.hardTanh)],
    ["gelu", "3×4", operations.gelu],
    ["dropout", "4×6", (tape, x) => operations.dropout(tape, x, 0.4)],
    ["dropout with shared masks", "4×6", (tape, x) => operations.dropout(tape, x, 0.4, indices(1, 0, 1, 1))],
    ["gatherRows", "4×3", (tape, x) => operations.gatherRows(tape, x, indices(2, -1, 0, 2, 3))],
    ["sumRows", "5×3", (tape, x) => operations.sumRows(tape, x, indices(2, 0, -1, 2, 0), 4)],
    ["maxPool", "6×3", (tape, x) => operations.maxPool(tape, x, indices(0, 3, 4, 6))],
    ["poolPairs", "6×3 5×3 5×3", (tape, ...inputs) => operations.poolPairs(tape, ...inputs, indices(0, 5, 2, 2, 4, 1))],
    ["concatenate", "3×2 3×1 3×4", (tape, ...parts) => operations.concatenate(tape, parts)],
    ["appendOne", "3×2", operations.appendOne],
    ["transpose", "3×4", operations.transpose],
    [
      "transpose of a view",
      "3×4",
      (tape, x) =>
        operations.transpose(
          tape,
          view(x, (all) => columnsOf(all, 1, 2)),
        ),
    ],
    ["pairwiseDots", "3×4 5×4", operations.pairwiseDots],
    ["blockDots", "2×12 2×4", operations.blockDots],
    ["tripleScores", "2×3 2×3 3×3 4×3", (tape, w, ...terms) => operations.tripleScores(tape, w, terms, triples)],
  ];

  test.each(cases)("%s", (_, shapes, apply) => check(shapes, apply));

  test.each(cases.filter(([, shapes]) => shapes.includes(" ")))("%s, with a constant input", (_, shapes, apply) => {
    for (const position of shapes.split(" ").keys()) check(shapes, apply, position);
  });

  test("every operation has a case", () => {
    const covered = new Set(cases.map(([name]) => name.split(" ")[0]));
    expect([...covered].sort()).toEqual(Object.keys(operations).sort());
  });
});

test("crossEntropy, weighted and with a row that has no target", () => {
  check("4×5", (tape, scores) => crossEntropy(tape, scores, indices(4, -1, 0, 2), 0.3));
});

test.each([
  ["with", {}],
  ["without", { bias: null }],
])("linear %s a bias", (_, options) => {
  checkGradients((parameters) => {
    const x = parameters.table("x", 3, 4, normal(1));
    const layer = createLinear(parameters, 4, 5, options);
    return (tape) => layer(tape, x);
  });
});

test.each([
  { bidirectional: false, recurrentDropout: 0, lengths: [2, 4, 1, 4] },
  { bidirectional: true, recurrentDropout: 0, lengths: [2, 4, 1, 4] },
  { bidirectional: true, recurrentDropout: 0.4, lengths: [2, 4, 0, 1, 4] },
  { bidirectional: true, recurrentDropout: 0, lengths: [1] },
])("LSTM %j", ({ lengths, ...options }) => {
  const sequences = arrangeSequences(lengths);
  checkGradients((parameters) => {
    const x = parameters.table("x", sequences.rows, 2, normal(1));
    const lstm = createLstm(parameters, { inputs: 2, size: 3, ...options });
    return (tape) => lstm(tape, x, sequences);
  });
});

test("the checker rejects a gradient that is slightly wrong", () => {
  const double = (tape: Tape, x: Tensor) => {
    const y = tape.tensor(2, 2);
    tape.kernels.scaleAdd(y.value, x.value, 2, null);
    return tape.record(y, (dy) => x.gradient && tape.kernels.scaleAdd(x.gradient, dy, 2.001, x.gradient));
  };
  expect(() => check("2×2", double)).toThrow("against");
});
