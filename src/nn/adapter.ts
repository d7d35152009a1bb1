// Low-rank adapters (Hu et al. 2021): a frozen matrix W acts as W + B · A, and only the thin A and B are trained.
import { allocatePacked, type Kernels, Precision } from "./kernels.ts";
import { addLinear, linear } from "./linear.ts";
import { elementsOf, matrixOf } from "./matrix.ts";
import { all, type ParameterSpec, type Parameters, uniform } from "./parameters.ts";
import type { Tape, Tensor } from "./tape.ts";

/** Adds x · Aᵀ · Bᵀ to y, which is the frozen layer's output for x, and returns y. */
export type Adapter = (tape: Tape, x: Tensor, y: Tensor) => Tensor;

/** B starts at zero, so an adapter changes nothing until it is trained. */
export function createAdapter(parameters: Parameters, inputs: number, outputs: number, rank: number): Adapter {
  const down = parameters.weights("down", rank, inputs, uniform(1 / Math.sqrt(inputs)), { outliers: true });
  const up = parameters.weights("up", outputs, rank, all(0), { outliers: true });
  return (tape, x, y) => addLinear(tape, y, linear(tape, x, down, null), up);
}

/** Gives W + B · A for the values of a W, an A and a B. A result lasts until the next is asked for. */
export type AdapterMerger = (
  weights: Float32Array,
  down: Float32Array,
  up: Float32Array,
  inputs: number,
) => Float32Array;

/** The merger has room for any of the weight matrices that `specs` lists. */
export function createAdapterMerger(kernels: Kernels, specs: readonly ParameterSpec[], rank: number): AdapterMerger {
  const widest = Math.max(...specs.flatMap(({ rows, cols }) => [rows, cols]));
  const largest = Math.max(...specs.map(({ rows, cols }) => rows * cols));
  const rooms = [largest, rank * widest, rank * widest].map((length) => kernels.allocate(1, length));
  const packedRoom = allocatePacked(kernels, rank, widest, Precision.fp32);
  return (weights, down, up, inputs) => {
    const [merged, a, b] = [weights, down, up].map((values, at) => {
      const cols = values === up ? rank : inputs;
      const matrix = matrixOf(rooms[at].values, values.length / cols, cols, rooms[at].offset);
      elementsOf(matrix).set(values);
      return matrix;
    });
    const packed = { ...packedRoom, cols: inputs };
    kernels.pack(packed, a, false);
    kernels.multiply(merged, b, false, packed, merged);
    return elementsOf(merged) as Float32Array;
  };
}
