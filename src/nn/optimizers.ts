// Each optimiser reads a parameter's first gradient, into which those of all threads have been merged, and then clears
// it.
import { accumulate, type Kernels } from "./kernels.ts";
import { type Matrix, rowsOf } from "./matrix.ts";
import type { Trainable } from "./trainable.ts";

export interface AdamStep {
  /** Steps are numbered from 1. */
  number: number;
  rate: number;
  beta1: number;
  beta2: number;
  epsilon: number;
  weightDecay: number;
  /** The merged gradient is multiplied by this factor before the step. */
  gradientScale: number;
}

/** Adam (Kingma & Ba 2015) with decoupled weight decay (Loshchilov & Hutter 2019), which spares biases. */
export function applyAdam(kernels: Kernels, { value, gradients, moments }: Trainable, step: AdamStep): void {
  if (!moments) throw new TypeError("Adam needs a parameter with moments.");
  const { number, rate, beta1, beta2, epsilon, weightDecay, gradientScale } = step;
  // m̂ / (√v̂ + ε) = (√c₂ / c₁) · m / (√v + ε√c₂), where cᵢ = 1 − βᵢᵗ corrects each moment's bias.
  const [first, second] = [1 - beta1 ** number, Math.sqrt(1 - beta2 ** number)];
  const shrink = value.rows > 1 ? 1 - rate * weightDecay : 1;
  kernels.adam(
    value,
    gradients[0],
    moments.mean,
    moments.variance,
    gradientScale,
    beta1,
    beta2,
    (rate * second) / first,
    epsilon * second,
    shrink,
  );
}

/** value ← value − rate · gradient. A sparse table updates only its `usedRows`, and that set is then emptied. */
export function applySgd(
  kernels: Kernels,
  { value, gradients }: Trainable,
  rate: number,
  usedRows?: Set<number>,
): void {
  function descend(values: Matrix, gradient: Matrix): void {
    accumulate(kernels, values, gradient, -rate);
    kernels.fill(gradient, 0);
  }
  if (!usedRows) descend(value, gradients[0]);
  for (const row of usedRows ?? []) descend(rowsOf(value, row, 1), rowsOf(gradients[0], row, 1));
  usedRows?.clear();
}
