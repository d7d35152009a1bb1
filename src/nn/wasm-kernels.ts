import { RootwardError } from "../document/errors.ts";
import {
  type Buffer,
  bindOperations,
  type CompiledKernel,
  FIELDS_PER_ARGUMENT,
  MAX_ARGUMENTS,
  WORKSPACE_LENGTH,
} from "./compiled-kernels.ts";
import { type Kernels, Precision } from "./kernels.ts";
import { type Matrix, matrixOf } from "./matrix.ts";

const PAGE_BYTES = 65536;
const STACK_BYTES = 65536;

/** The first pages hold the module's own constants. */
export const createWasmMemory = (): WebAssembly.Memory =>
  new WebAssembly.Memory({ initial: 4, maximum: 65536, shared: true });

/** Growing a shared memory is atomic and leaves existing views whole, so it serves every thread as the allocator. */
function claim(memory: WebAssembly.Memory, bytes: number): number {
  try {
    return memory.grow(Math.ceil(bytes / PAGE_BYTES)) * PAGE_BYTES;
  } catch (cause) {
    const remedy = "Use the native back end, a smaller model or fewer threads.";
    throw new RootwardError("OUT_OF_MEMORY", `WebAssembly has run out of memory (4 GB at most). ${remedy}`, { cause });
  }
}

export function wasmKernels(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  const { __stack_pointer: stackPointer, ...exported } = new WebAssembly.Instance(module, { env: { memory } }).exports;
  (stackPointer as WebAssembly.Global).value = claim(memory, STACK_BYTES) + STACK_BYTES;
  const fieldsAddress = claim(memory, 1);
  const fields = new Float64Array(memory.buffer, fieldsAddress, 2 * MAX_ARGUMENTS * FIELDS_PER_ARGUMENT);

  // Indices are made in ordinary arrays, and copied in for the length of a call. No kernel takes two lists of them.
  let staged: Int32Array = new Int32Array(0);
  function stage(indices: Int32Array): Int32Array {
    if (indices.length > staged.length) {
      const address = claim(memory, 2 * indices.byteLength);
      staged = new Int32Array(memory.buffer, address, 2 * indices.length);
    }
    staged.set(indices);
    return staged;
  }

  const bind = (kernel: (fields: number) => number): CompiledKernel => {
    return (buffers: Buffer[]) => {
      for (let index = 0; index < buffers.length; index++) {
        const buffer = buffers[index];
        const isReachable = buffer instanceof Float32Array && buffer.buffer instanceof SharedArrayBuffer;
        const array = buffer instanceof Int32Array ? stage(buffer) : isReachable ? buffer : null;
        const at = (MAX_ARGUMENTS + index) * FIELDS_PER_ARGUMENT;
        fields[at] = array?.byteOffset ?? 0;
        fields[at + 1] = array === null ? 0 : (buffer?.length ?? 0);
      }
      return kernel(fieldsAddress);
    };
  };

  function allocate(rows: number, cols: number): Matrix {
    const address = claim(memory, 4 * rows * cols);
    return matrixOf(new Float32Array(memory.buffer, address, rows * cols), rows, cols);
  }

  const compiled = Object.entries(exported).map(([name, kernel]) => [name, bind(kernel as (fields: number) => number)]);
  return {
    ...bindOperations(Object.fromEntries(compiled), fields, allocate(1, WORKSPACE_LENGTH)),
    handle: { backend: "wasm", module, memory },
    trainingPrecision: Precision.int16,
    allocate,
  };
}
