import {
  type Buffer,
  bindOperations,
  FIELDS_PER_ARGUMENT,
  MAX_ARGUMENTS,
  WORKSPACE_LENGTH,
} from "./compiled-kernels.ts";
import { type Kernels, Precision } from "./kernels.ts";
import { matrixOf } from "./matrix.ts";

export interface Addon {
  /** The addon offers a table of kernels for each instruction set that this CPU has, fastest first. */
  instructionSets: Record<string, Record<string, (fields: Float64Array, ...buffers: Buffer[]) => number>>;
  /** Asks for huge pages under new memory, and returns the index of its first element that begins a cache line. */
  adopt(values: Float32Array): number;
}

const CACHE_LINE = 16;
/** Small matrices share slabs of this many elements, so that they too lie on huge pages. Untouched pages cost nothing. */
const SLAB_LENGTH = 1 << 23;

function createAllocator(addon: Addon): Kernels["allocate"] {
  function slabOf(length: number): { values: Float32Array; next: number } {
    const values = new Float32Array(new SharedArrayBuffer(4 * (length + CACHE_LINE)));
    return { values, next: addon.adopt(values) };
  }
  let common = slabOf(SLAB_LENGTH);
  return (rows, cols) => {
    const length = Math.ceil((rows * cols) / CACHE_LINE) * CACHE_LINE;
    const isLarge = length > SLAB_LENGTH / 4;
    if (!isLarge && common.next + length > common.values.length) common = slabOf(SLAB_LENGTH);
    const slab = isLarge ? slabOf(length) : common;
    slab.next += length;
    return matrixOf(slab.values, rows, cols, slab.next - length);
  };
}

export function nativeKernels(addon: Addon, instructionSet: string): Kernels {
  const fields = new Float64Array(MAX_ARGUMENTS * FIELDS_PER_ARGUMENT);
  const compiled = Object.entries(addon.instructionSets[instructionSet]).map(([name, kernel]) => [
    name,
    (buffers: Buffer[]) => kernel(fields, ...buffers),
  ]);
  const allocate = createAllocator(addon);
  return {
    ...bindOperations(Object.fromEntries(compiled), fields, allocate(1, WORKSPACE_LENGTH)),
    handle: { backend: "native", instructionSet },
    // NEON has no instruction that multiplies and adds pairs of int16.
    trainingPrecision: instructionSet.startsWith("neon") ? Precision.fp32 : Precision.int16,
    allocate,
  };
}
