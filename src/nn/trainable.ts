// Parameters under training, with the optimiser's state. All of it is in shared memory.
import { accumulate, allocatePacked, type Kernels, type Packed, Precision } from "./kernels.ts";
import { elementsOf, type Matrix } from "./matrix.ts";
import { type ParameterSpec, unrotatedPrecision, type Weights } from "./parameters.ts";
import { Random } from "./random.ts";
import { constant, type Tensor } from "./tape.ts";

export interface Trainable {
  readonly name: string;
  /** The master copy of the parameter is always in full precision. */
  readonly value: Matrix;
  /** Each thread has a gradient of its own for its share of a batch. */
  readonly gradients: readonly Matrix[];
  readonly sparse: boolean;
  /** Adam keeps these moments of the gradient. */
  readonly moments: Record<"mean" | "variance", Matrix> | null;
  /** Evaluation uses this running average of the value, which is the value itself where no average is kept. */
  readonly average: Matrix;
  /** A weight matrix is packed as Wᵀ and W for training, and as the transpose of its average for evaluation. */
  readonly packed: Record<"forward" | "backward" | "evaluation", Packed> | null;
}

export interface TrainableOptions {
  seed: number;
  threads: number;
  precision: Precision;
  averaged: boolean;
  withMoments: boolean;
}

export function createTrainable(
  kernels: Kernels,
  spec: ParameterSpec,
  { seed, threads, precision, averaged, withMoments }: TrainableOptions,
): Trainable {
  const { name, kind, rows, cols, initializer, sparse = false } = spec;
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
    gradients: Array.from({ length: threads }, matrix),
    sparse,
    moments: withMoments ? { mean: matrix(), variance: matrix() } : null,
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

/** Replaces a parameter's initial values, for example with pre-trained ones. */
export function startFrom({ value, average }: Trainable, values: Float32Array): void {
  for (const matrix of [value, average]) elementsOf(matrix).set(values);
}

/** Returns the parameter as the network of one thread sees it in training. */
export function forTraining({ value, gradients, packed }: Trainable, thread: number): Tensor | Weights {
  const gradient = gradients[thread];
  return packed
    ? { forward: packed.forward, backward: { value, packed: packed.backward, gradient } }
    : { value, gradient };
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

/** Adds every thread's gradient into the first, clears the others, and returns the squared length of the sum. */
export function mergeGradients(kernels: Kernels, { gradients: [total, ...others] }: Trainable): number {
  for (const other of others) {
    accumulate(kernels, total, other);
    kernels.fill(other, 0);
  }
  return kernels.sumOfSquares(total);
}

/** average ← (1 − share) · average + share · value */
export function blendAverage(kernels: Kernels, { value, average }: Trainable, share: number): void {
  kernels.scaleAdd(average, average, 1 - share, null);
  accumulate(kernels, average, value, share);
}
