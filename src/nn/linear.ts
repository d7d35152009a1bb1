import { accumulate, Precision } from "./kernels.ts";
import { type Matrix, repeated, rowsOf } from "./matrix.ts";
import { type Initializer, type Parameters, uniform, type Weights, type WeightTraits } from "./parameters.ts";
import type { Tape, Tensor } from "./tape.ts";

export type Layer = (tape: Tape, x: Tensor) => Tensor;

function trained({ backward }: Weights): NonNullable<Weights["backward"]> {
  if (!backward) throw new TypeError("These weights were loaded for parsing, and cannot be trained.");
  return backward;
}

/** Takes `count` rows of weights under training, and packs them afresh. They share the gradient of the whole. */
export function someOutputs(tape: Tape, weights: Weights, first: number, count: number): Weights {
  const whole = trained(weights);
  const [value, gradient] = [whole.value, whole.gradient].map((matrix) => rowsOf(matrix, first, count));
  const [forward, packed] = [true, false].map((transposed) => tape.packed(value, transposed, whole.packed.precision));
  return { forward, backward: { value, packed, gradient } };
}

/** out = start + x · Wᵀ */
function project(tape: Tape, out: Matrix, x: Matrix, { forward, rotated }: Weights, start: Matrix | null): void {
  if (rotated) tape.kernels.multiplyRotated(out, x, forward, start);
  else tape.kernels.multiply(out, x, false, forward, start);
}

/** The backward step of y = x · Wᵀ + b:  dx += dy · W,  dW += dyᵀ · x,  db += Σ dy. */
export function linearBackward(tape: Tape, dy: Matrix, x: Tensor, weights: Weights, bias: Tensor | null): void {
  const { kernels } = tape;
  if (dy.rows === 0) return;
  if (weights.transposed) {
    if (x.gradient) project(tape, x.gradient, dy, weights.transposed, x.gradient);
    return;
  }
  const { packed, gradient } = trained(weights);
  if (x.gradient) kernels.multiply(x.gradient, dy, false, packed, x.gradient);
  // A few words have far larger gradients than the rest, and in int8 a sum over words would round the rest away.
  const precision = packed.precision === Precision.int8 ? kernels.trainingPrecision : packed.precision;
  kernels.multiply(gradient, dy, true, tape.packed(x.value, false, precision), gradient);
  if (bias?.gradient) accumulate(kernels, repeated(bias.gradient, dy.rows), dy);
}

export function linear(tape: Tape, x: Tensor, weights: Weights, bias: Tensor | null): Tensor {
  const y = tape.tensor(x.value.rows, weights.forward.cols);
  project(tape, y.value, x.value, weights, bias && repeated(bias.value, x.value.rows));
  return tape.record(y, (dy) => linearBackward(tape, dy, x, weights, bias));
}

/** Adds x · Wᵀ to y in place, and returns y. Nothing may have read y yet, and its own backward step must not read it. */
export function addLinear(tape: Tape, y: Tensor, x: Tensor, weights: Weights): Tensor {
  project(tape, y.value, x.value, weights, y.value);
  return tape.record(y, (dy) => linearBackward(tape, dy, x, weights, null));
}

export interface LinearOptions extends Pick<WeightTraits, "sensitive"> {
  /** The weights and the bias start uniform within ±1/√inputs, unless they are given initializers. */
  weights?: Initializer;
  bias?: Initializer | null;
}

export function createLinear(
  parameters: Parameters,
  inputs: number,
  outputs: number,
  options: LinearOptions = {},
): Layer {
  const standard = uniform(1 / Math.sqrt(inputs));
  const weights = parameters.weights("weight", outputs, inputs, options.weights ?? standard, {
    sensitive: options.sensitive,
  });
  const bias = options.bias === null ? null : parameters.table("bias", 1, outputs, options.bias ?? standard);
  return (tape, x) => linear(tape, x, weights, bias);
}
