// Compares the tape's gradients with central finite differences, in float64 on the reference kernels.
import { expect } from "vitest";
import { Arena } from "../../src/nn/arena.ts";
import { Precision } from "../../src/nn/kernels.ts";
import { elementsOf, type Matrix, rowOf } from "../../src/nn/matrix.ts";
import { declareParameters, normal, type Parameters, parametersFrom } from "../../src/nn/parameters.ts";
import { Random } from "../../src/nn/random.ts";
import { constant, Tape, type Tensor } from "../../src/nn/tape.ts";
import { createTrainable, forTraining, packForTraining } from "../../src/nn/trainable.ts";
import { referenceKernels as kernels } from "./reference-kernels.ts";

/** Gives a tensor, or a loss that has written the gradient of its scores itself. */
export type Forward = (tape: Tape) => Tensor | number;

export interface GradientCheckOptions {
  /** How many elements of each parameter to try, half of them chosen at random. The default is all. */
  samples?: number;
  /** Of the normal distribution that replaces every initializer, so that no zero hides a term. */
  deviation?: number;
  /** Parameters that the loss is not expected to depend on. */
  unused?: string[];
  /** Only the parameters whose names begin with this are checked. */
  prefix?: string;
}

const STEP = 1e-5;
const TOLERANCE = 1e-6;

/** Σ wᵢ yᵢ with fixed random w, so that every output has a gradient of its own. */
function weightedSum({ value, gradient }: Tensor): number {
  const random = new Random("weights");
  let sum = 0;
  for (let row = 0; row < value.rows; row++) {
    for (const [col, element] of rowOf(value, row).entries()) {
      const weight = random.normal();
      sum += weight * element;
      if (gradient) rowOf(gradient, row)[col] += weight;
    }
  }
  return sum;
}

/** Half with the largest gradients, and half at random, in case a gradient is missing altogether. */
function chooseElements(gradient: Float64Array, samples: number): number[] {
  const ranked = [...gradient.keys()].sort((a, b) => Math.abs(gradient[b]) - Math.abs(gradient[a]));
  const largest = ranked.splice(0, Math.ceil(samples / 2));
  return [...largest, ...new Random("samples").shuffled(ranked)].slice(0, samples);
}

/**
 * Checks the gradient of every trainable parameter that `build` asks for. Ask for an operation's inputs as tables.
 * Each pass gets the same random stream, and so the same dropout masks.
 */
export function checkGradients(
  build: (parameters: Parameters) => Forward,
  { samples = Infinity, deviation = 0.7, unused = [], prefix = "" }: GradientCheckOptions = {},
): void {
  const specs = declareParameters(build);
  const options = { seed: 1, threads: 1, precision: Precision.fp32, averaged: false };
  const all = specs.map((spec) => createTrainable(kernels, { ...spec, initializer: normal(deviation) }, options));
  for (const trainable of all) packForTraining(kernels, trainable);
  const values = specs.map(({ name, kind, initializer }, i) => {
    return [name, initializer || kind === "weights" ? forTraining(all[i], 0) : constant(all[i].value)] as const;
  });
  const forward = build(parametersFrom(new Map(values)));

  // Memory starts as NaN, which shows any operation that reads its result before writing it.
  const allocate = (rows: number, cols: number): Matrix => {
    const matrix = kernels.allocate(rows, cols);
    matrix.values.fill(Number.NaN);
    return matrix;
  };
  const arena = new Arena({ ...kernels, allocate });
  const loss = ({ backward = false } = {}): number =>
    arena.scoped(() => {
      const tape = new Tape(kernels, arena, new Random("tape"));
      const result = forward(tape);
      const total = typeof result === "number" ? result : weightedSum(result);
      if (backward) tape.backward();
      return total;
    });

  // Gradients start at 1, which shows any backward step that overwrites where it should add.
  for (const { gradients } of all) kernels.fill(gradients[0], 1);
  loss({ backward: true });
  const analytic = all.map(({ gradients }) => Float64Array.from(elementsOf(gradients[0]), (sum) => sum - 1));

  for (const [index, trainable] of all.entries()) {
    if (!specs[index].initializer || !trainable.name.startsWith(prefix)) continue;
    const [elements, gradient] = [elementsOf(trainable.value), analytic[index]];
    const isUsed = gradient.some((slope) => slope !== 0);
    expect(isUsed, `whether ${trainable.name} has a gradient`).toBe(!unused.includes(trainable.name));
    for (const i of chooseElements(gradient, samples)) {
      const [above, below] = [elements[i] + STEP, elements[i] - STEP].map((moved) => {
        const original = elements[i];
        elements[i] = moved;
        packForTraining(kernels, trainable);
        const result = loss();
        elements[i] = original;
        return result;
      });
      const numeric = (above - below) / (2 * STEP);
      const error = Math.abs(gradient[i] - numeric) / (1 + Math.abs(numeric));
      expect(error, `${trainable.name}[${i}]: ${gradient[i]} against ${numeric}`).toBeLessThan(TOLERANCE);
    }
    packForTraining(kernels, trainable);
  }
}
