import {
  type Buffer,
  bindOperations,
  FIELDS_PER_ARGUMENT,
  MAX_ARGUMENTS,
  WORKSPACE_LENGTH,
} from "./compiled-kernels.ts";
import { type Kernels, Precision } from "./kernels.ts";
import { type Matrix, matrixOf } from "./matrix.ts";

/** The kernels of each instruction set that this CPU has, fastest first. */
export type Addon = Record<string, Record<string, (fields: Float64Array, ...buffers: Buffer[]) => number>>;

const CACHE_LINE = 16;

export function nativeKernels(addon: Addon, instructionSet: string): Kernels {
  const fields = new Float64Array(MAX_ARGUMENTS * FIELDS_PER_ARGUMENT);
  const compiled = Object.fromEntries(
    Object.entries(addon[instructionSet]).map(([name, kernel]) => [
      name,
      (buffers: Buffer[]) => kernel(fields, ...buffers),
    ]),
  );
  const { misalignment, ...others } = compiled;

  function allocate(rows: number, cols: number): Matrix {
    const values = new Float32Array(new SharedArrayBuffer(4 * (rows * cols + CACHE_LINE)));
    fields.set([0, 1, 1, 1]);
    return matrixOf(values, rows, cols, (CACHE_LINE - misalignment([values])) % CACHE_LINE);
  }

  return {
    ...bindOperations(others, fields, allocate(1, WORKSPACE_LENGTH)),
    handle: { backend: "native", instructionSet },
    // NEON has no instruction that multiplies and adds pairs of int16.
    trainingPrecision: instructionSet.startsWith("neon") ? Precision.fp32 : Precision.int16,
    allocate,
  };
}
