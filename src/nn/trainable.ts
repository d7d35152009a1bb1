// Parameters under training, with Adam's state. All of it is in shared memory.
import { allocatePacked, type Kernels, type Packed, Precision } from "./kernels.ts";
import { elementsOf, type Matrix } from "./matrix.ts";
import { type ParameterSpec, unrotatedPrecision, type Weights } from "./parameters.ts";
import { Random } from "./random.ts";
import { constant, type Tensor } from "./tape.ts";

export interface Trainable {
  readonly name: string;
  /** The master copy, always in full precision. */
  readonly value: Matrix;
  /** One for each thread's share of a batch. */
  readonly gradients: readonly Matrix[];
  readonly mean: Matrix;
  readonly variance: Matrix;
  /** The running average of the value, or the value itself where none is kept. */
  readonly average: Matrix;
  /** For weights: Wᵀ and W for training, and the average's transpose for evaluation. */
  readonly packed: Record<"forward" | "backward" | "evaluation", Packed> | null;
}

export interface TrainableOptions {
  seed: number;
  shares: number;
  precision: Precision;
  averaged: boolean;
}

export function createTrainable(
  kernels: Kernels,
  spec: ParameterSpec,
  { seed, shares, precision, averaged }: TrainableOptions,
): Trainable {
  const { name, kind, rows, cols, initializer } = spec;
  const matrix = (): Matrix => kernels.allocate(rows, cols);
  const value = matrix();
  const [elements, random] = [elementsOf(value), new Random(seed, name)];
  for (let i = 0; initializer && i < elements.length; i++) elements[i] = initializer(random);
  const average = averaged ? matrix() : value;
  elementsOf(average).set(elements);
  const [training, evaluation] = [precision, Precision.int8].map((wanted) => unrotatedPrecision(kernels, spec, wanted));
  return {
    name,
    value,
    gradients: Array.from({ length: shares }, matrix),
    mean: matrix(),
    variance: matrix(),
    average,
    packed:
      kind === "table"
        ? null
        : {
            forward: allocatePacked(kernels, cols, rows, training),
            backward: allocatePacked(kernels, rows, cols, training),
            evaluation: allocatePacked(kernels, cols, rows, evaluation),
          },
  };
}

/** Replaces the first values, as with pre-trained ones. */
export function startFrom({ value, average }: Trainable, values: Float32Array): void {
  for (const matrix of [value, average]) elementsOf(matrix).set(values);
}

/** The parameter as the network sees it in training. */
export function forTraining({ value, gradients, packed }: Trainable, share: number): Tensor | Weights {
  const gradient = gradients[share];
  return packed ? { forward: packed.forward, backward: { packed: packed.backward, gradient } } : { value, gradient };
}

export function forEvaluation({ average, packed }: Trainable): Tensor | Weights {
  return packed ? { forward: packed.evaluation, backward: null } : constant(average);
}

export function packForTraining(kernels: Kernels, { value, packed }: Trainable): void {
  if (!packed) return;
  kernels.pack(packed.forward, value, true);
  kernels.pack(packed.backward, value, false);
}

export function packForEvaluation(kernels: Kernels, { average, packed }: Trainable): void {
  if (packed) kernels.pack(packed.evaluation, average, true);
}

/** Moves every share's gradient into the first, and returns the square of its length. */
export function mergeGradients(kernels: Kernels, { gradients: [total, ...others] }: Trainable): number {
  for (const other of others) {
    kernels.scale(total, other, 1, total);
    kernels.fill(other, 0);
  }
  return kernels.sumOfSquares(total);
}

export interface AdamStep {
  /** From 1. */
  number: number;
  rate: number;
  beta1: number;
  beta2: number;
  epsilon: number;
  weightDecay: number;
  /** What the merged gradient is multiplied by. */
  gradientScale: number;
}

/** Adam (Kingma & Ba 2015) with decoupled weight decay (Loshchilov & Hutter 2019), which spares biases. */
export function applyAdam(kernels: Kernels, { value, gradients, mean, variance }: Trainable, step: AdamStep): void {
  const { number, rate, beta1, beta2, epsilon, weightDecay, gradientScale } = step;
  // m̂ / (√v̂ + ε) = (√c₂ / c₁) · m / (√v + ε√c₂), where cᵢ = 1 − βᵢᵗ corrects each moment's bias.
  const [first, second] = [1 - beta1 ** number, Math.sqrt(1 - beta2 ** number)];
  const shrink = value.rows > 1 ? 1 - rate * weightDecay : 1;
  kernels.adam(
    value,
    gradients[0],
    mean,
    variance,
    gradientScale,
    beta1,
    beta2,
    (rate * second) / first,
    epsilon * second,
    shrink,
  );
}

/** average ← (1 − share) · average + share · value */
export function blendAverage(kernels: Kernels, { value, average }: Trainable, share: number): void {
  kernels.scale(average, average, 1 - share, null);
  kernels.scale(average, value, share, average);
}
