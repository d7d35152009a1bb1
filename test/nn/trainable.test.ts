import { describe, expect, test } from "vitest";
import { Precision } from "../../src/nn/kernels.ts";
import { elementsOf } from "../../src/nn/matrix.ts";
import { applyAdam, applySgd } from "../../src/nn/optimizers.ts";
import { normal } from "../../src/nn/parameters.ts";
import { Random } from "../../src/nn/random.ts";
import { blendAverage, createTrainable, mergeGradients } from "../../src/nn/trainable.ts";
import { backends } from "./backends.ts";
import { referenceKernels } from "./reference-kernels.ts";

// ε is large enough that its place in the formula matters.
const SETTINGS = { rate: 0.05, beta1: 0.9, beta2: 0.95, epsilon: 0.01, weightDecay: 0.1, gradientScale: 0.5 };

/** AdamW on one number, as Loshchilov & Hutter write it. */
function scalarAdam(start: number, weightDecay: number) {
  const { rate, beta1, beta2, epsilon } = SETTINGS;
  let [value, m, v, t] = [start, 0, 0, 0];
  return (g: number) => {
    t++;
    m = beta1 * m + (1 - beta1) * g;
    v = beta2 * v + (1 - beta2) * g * g;
    value -= rate * (m / (1 - beta1 ** t) / (Math.sqrt(v / (1 - beta2 ** t)) + epsilon) + weightDecay * value);
    return value;
  };
}

const closeTo = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

describe.each([["reference", referenceKernels], ...backends])("on %s", (_, kernels) => {
  const trainableOf = (rows: number, cols: number) =>
    createTrainable(
      kernels,
      { name: "p", kind: "table", rows, cols, initializer: normal(1) },
      { seed: 1, threads: 2, precision: Precision.fp32, averaged: true, withMoments: true },
    );

  test.each([
    { what: "a matrix, with decay", rows: 3, weightDecay: SETTINGS.weightDecay },
    { what: "a bias, without", rows: 1, weightDecay: 0 },
  ])("Adam follows the scalar version on $what", ({ rows, weightDecay }) => {
    const [trainable, random] = [trainableOf(rows, 7), new Random("gradients")];
    const scalars = Array.from(elementsOf(trainable.value), (start) => scalarAdam(start, weightDecay));
    for (let number = 1; number <= 12; number++) {
      const shares = trainable.gradients.map(() => scalars.map(() => random.normal()));
      // Gradients add up as they do in training, so one left over from the last step would show.
      for (const [share, gradient] of trainable.gradients.map(elementsOf).entries()) {
        for (const [i, slope] of shares[share].entries()) gradient[i] += slope;
      }
      const totals = scalars.map((_, i) => shares[0][i] + shares[1][i]);
      expect(Math.sqrt(mergeGradients(kernels, trainable))).toBeCloseTo(Math.hypot(...totals), 4);
      applyAdam(kernels, trainable, { ...SETTINGS, number });
      const expected = scalars.map((step, i) => step(SETTINGS.gradientScale * totals[i]));
      expect([...elementsOf(trainable.value)]).toEqual(closeTo(expected));
    }
  });

  test("SGD moves the given rows against their gradient, and clears it", () => {
    const trainable = trainableOf(3, 2);
    const start = [...elementsOf(trainable.value)];
    elementsOf(trainable.gradients[0]).set([1, 2, 0, 0, 3, 4]);
    const usedRows = new Set([2, 0]);
    applySgd(kernels, trainable, 0.5, usedRows);
    const moves = [0.5, 1, 0, 0, 1.5, 2];
    expect([...elementsOf(trainable.value)]).toEqual(closeTo(start.map((value, i) => value - moves[i])));
    expect([...elementsOf(trainable.gradients[0]), usedRows.size]).toEqual([0, 0, 0, 0, 0, 0, 0]);
  });

  test("the average starts at the value and moves its share towards it", () => {
    const trainable = trainableOf(2, 3);
    const start = [...elementsOf(trainable.value)];
    kernels.fill(trainable.value, 4);
    blendAverage(kernels, trainable, 0.25);
    expect([...elementsOf(trainable.average)]).toEqual(closeTo(start.map((value) => 0.75 * value + 1)));
  });
});
