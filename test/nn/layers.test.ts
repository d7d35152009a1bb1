// Finite differences show that a gradient fits its function. These show that it is the right function.
import { expect, test } from "vitest";
import { Arena } from "../../src/nn/arena.ts";
import { type Kernels, Precision } from "../../src/nn/kernels.ts";
import { createLstm } from "../../src/nn/lstm.ts";
import { elementsOf } from "../../src/nn/matrix.ts";
import { dropout, gatherRows } from "../../src/nn/operations.ts";
import { declareParameters, loadParameters, type Parameters, parametersFrom } from "../../src/nn/parameters.ts";
import { Random } from "../../src/nn/random.ts";
import { arrangeSequences } from "../../src/nn/sequences.ts";
import { bestColumns, crossEntropy } from "../../src/nn/softmax.ts";
import { constant, Tape } from "../../src/nn/tape.ts";
import { backends } from "./backends.ts";
import { toRows } from "./operands.ts";
import { referenceKernels } from "./reference-kernels.ts";

const tapeOn = (kernels: Kernels, random: Random | null = null) => new Tape(kernels, new Arena(kernels), random);

function tensorOf(kernels: Kernels, rows: number[][]) {
  const matrix = kernels.allocate(rows.length, rows[0].length);
  elementsOf(matrix).set(rows.flat());
  return constant(matrix);
}

function draw(name: string, rows: number, cols: number) {
  const random = new Random(name);
  return Array.from({ length: rows }, () => Array.from({ length: cols }, () => random.normal()));
}

const [INPUTS, SIZE] = [2, 3];
const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));
const dot = (x: number[], y: number[]) => x.reduce((sum, value, i) => sum + value * y[i], 0);

/** One direction over one sequence, from the equations. */
function plainLstm(direction: string, sequence: number[][]) {
  const input = draw(`${direction}.input`, 4 * SIZE, INPUTS);
  const recurrent = draw(`${direction}.recurrent`, 4 * SIZE, SIZE);
  const [bias] = draw(`${direction}.bias`, 1, 4 * SIZE);
  let [h] = draw(`${direction}.initialHidden`, 1, SIZE);
  let [c] = draw(`${direction}.initialCell`, 1, SIZE);
  return sequence.map((x) => {
    const sums = bias.map((b, k) => b + dot(input[k], x) + dot(recurrent[k], h));
    const [i, f, g, o] = [0, 1, 2, 3].map((gate) => sums.slice(gate * SIZE));
    c = c.map((previous, k) => sigmoid(f[k]) * previous + sigmoid(i[k]) * Math.tanh(g[k]));
    h = c.map((cell, k) => sigmoid(o[k]) * Math.tanh(cell));
    return h;
  });
}

test.each([["reference", referenceKernels], ...backends])(
  "a BiLSTM on %s reads each of a ragged batch as if alone, and drops nothing outside training",
  (_, kernels) => {
    const batch = [2, 5, 1, 5, 3].map((length, i) => draw(`sequence ${i}`, length, INPUTS));
    const build = (parameters: Parameters) =>
      createLstm(parameters, { inputs: INPUTS, size: SIZE, bidirectional: true, recurrentDropout: 0.5 });
    const specs = declareParameters(build);
    const values = loadParameters(kernels, specs, (s) => draw(s.name, s.rows, s.cols).flat(), Precision.fp32);
    const [tape, sequences] = [tapeOn(kernels), arrangeSequences(batch.map(({ length }) => length))];

    const x = gatherRows(tape, tensorOf(kernels, batch.flat()), sequences.toTimeOrder);
    const lstm = build(parametersFrom(values));
    const states = lstm(tape, x, sequences);
    const y = gatherRows(tape, states, sequences.toSequenceOrder);

    const expected = batch.flatMap((sequence) => {
      const backward = plainLstm("backward", sequence.toReversed()).toReversed();
      return plainLstm("forward", sequence).flatMap((h, t) => [...h, ...backward[t]]);
    });
    expect(toRows(y.value).flat()).toEqual(expected.map((value) => expect.closeTo(value, 4)));

    const sums = lstm.inputSums(tape, tensorOf(kernels, batch.flat())).value;
    expect(toRows(lstm.fromSums(tape, sums, sequences.toTimeOrder, sequences).value)).toEqual(toRows(states.value));
  },
);

test("dropout drops its share, keeps the mean, and shares masks only where told to", () => {
  const ones = tensorOf(referenceKernels, Array(3).fill(Array(10_000).fill(1)));
  const tape = tapeOn(referenceKernels, new Random(1));
  const [first, second, third] = toRows(dropout(tape, ones, 0.2, Int32Array.of(4, 5, 4)).value);
  expect(new Set(first)).toEqual(new Set([0, 1.25]));
  expect(dot(first, Array(10_000).fill(1e-4))).toBeCloseTo(1, 1);
  expect(first.filter((value, i) => value === 0 && second[i] === 0).length / 10_000).toBeCloseTo(0.2 * 0.2, 2);
  expect(third).toEqual(first);
  expect(dropout(tapeOn(referenceKernels), ones, 0.2)).toBe(ones);
});

test("crossEntropy is the weighted surprise of the targets, however large the scores", () => {
  const scores = tensorOf(referenceKernels, [
    [1000, 1000 + Math.log(3)],
    [5, 7],
    [-1000, -1000],
  ]);
  const loss = crossEntropy(tapeOn(referenceKernels), scores, Int32Array.of(0, -1, 1), 0.5);
  expect(loss).toBeCloseTo(0.5 * (Math.log(4) + Math.log(2)), 10);
  expect([...bestColumns(tapeOn(referenceKernels), scores.value)]).toEqual([1, 1, 0]);
});
