// The JavaScript side of a call into C++, shared by the addon and WebAssembly. kernels/call.h is the other side.
import type { Operations, Packed } from "./kernels.ts";
import type { Floats, Matrix } from "./matrix.ts";

export const MAX_ARGUMENTS = 15;
export const FIELDS_PER_ARGUMENT = 4;

/** The kernels that pack or multiply take a workspace of this many elements before their other arguments. */
export const WORKSPACE_LENGTH = 102_000;
const TAKE_WORKSPACE = [
  "pack",
  "multiply",
  "multiplyRotated",
  "lstmLayer",
  "lstmLayerFromSums",
  "attend",
  "attendBackward",
];

export type Buffer = Floats | Int32Array | null;
type Argument = number | boolean | Matrix | Packed | Int32Array | null;

/** Runs a kernel on the arguments that `fields` describes, each of which lies in the buffer of the same index. */
export type CompiledKernel = (buffers: Buffer[]) => number;

function describe(argument: Argument, fields: Float64Array, at: number): Buffer {
  if (argument === null || typeof argument !== "object") {
    fields[at] = Number(argument);
    fields[at + 1] = fields[at + 2] = fields[at + 3] = 0;
    return null;
  }
  if (argument instanceof Int32Array) {
    fields[at] = 0;
    fields[at + 1] = argument.length;
    return argument;
  }
  const isMatrix = "stride" in argument;
  fields[at] = argument.offset;
  fields[at + 1] = isMatrix ? argument.rows : argument.depth;
  fields[at + 2] = argument.cols;
  fields[at + 3] = isMatrix ? argument.stride : argument.precision;
  return argument.values;
}

export function bindOperations(
  compiled: Record<string, CompiledKernel>,
  fields: Float64Array,
  workspace: Matrix,
): Operations {
  const bind =
    (name: string, kernel: CompiledKernel) =>
    (...args: Argument[]): number => {
      const result = kernel(args.map((argument, index) => describe(argument, fields, index * FIELDS_PER_ARGUMENT)));
      if (result < 0) throw new RangeError(`The arguments of ${name} do not fit each other or their buffers.`);
      return result;
    };
  const bound = Object.entries(compiled).map(([name, kernel]) => {
    const operation = bind(name, kernel);
    return [name, TAKE_WORKSPACE.includes(name) ? operation.bind(null, workspace) : operation];
  });
  return Object.fromEntries(bound);
}
