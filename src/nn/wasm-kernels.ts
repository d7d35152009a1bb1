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
const RESERVED_PAGES = 4;

export const createWasmMemory = (): WebAssembly.Memory =>
  new WebAssembly.Memory({ initial: RESERVED_PAGES, maximum: 65536, shared: true });

/** Creates an unshared memory at its full size, because growing one would detach every typed array that views it. */
export function createFixedWasmMemory(bytes: number): WebAssembly.Memory {
  const pages = RESERVED_PAGES + Math.ceil(bytes / PAGE_BYTES);
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch (cause) {
    throw outOfMemory(cause);
  }
}

function outOfMemory(cause?: unknown): RootwardError {
  const remedy = "Use the native back end, a smaller model, shorter sentences or fewer threads.";
  return new RootwardError("OUT_OF_MEMORY", `WebAssembly has run out of memory. ${remedy}`, { cause });
}

/** Makes an allocator of addresses. Growing a shared memory is atomic and keeps views valid, so it needs no lock. */
function allocatorIn(memory: WebAssembly.Memory): (bytes: number) => number {
  let usedPages = RESERVED_PAGES;
  return (bytes) => {
    const pages = Math.ceil(bytes / PAGE_BYTES);
    if (isShared(memory.buffer)) {
      try {
        return memory.grow(pages) * PAGE_BYTES;
      } catch (cause) {
        throw outOfMemory(cause);
      }
    }
    if ((usedPages + pages) * PAGE_BYTES > memory.buffer.byteLength) throw outOfMemory();
    usedPages += pages;
    return (usedPages - pages) * PAGE_BYTES;
  };
}

const isShared = (buffer: ArrayBufferLike): boolean => buffer[Symbol.toStringTag] === "SharedArrayBuffer";

export function wasmKernels(module: WebAssembly.Module, memory: WebAssembly.Memory): Kernels {
  const claim = allocatorIn(memory);
  const firstBuffer = memory.buffer;
  const { __stack_pointer: stackPointer, ...exported } = new WebAssembly.Instance(module, { env: { memory } }).exports;
  (stackPointer as WebAssembly.Global).value = claim(STACK_BYTES) + STACK_BYTES;
  const fieldsAddress = claim(1);
  const fields = new Float64Array(memory.buffer, fieldsAddress, 2 * MAX_ARGUMENTS * FIELDS_PER_ARGUMENT);

  // Lists of indices lie outside the module's memory, so they are copied here for the length of one call.
  let staging: Int32Array = new Int32Array(0);
  let staged = 0;

  /** Returns the address of the copy. */
  function stage(indices: Int32Array): number {
    if (staged + indices.length > staging.length) {
      const length = 2 * (staged + indices.length);
      const address = claim(4 * length);
      staging = new Int32Array(memory.buffer, address, length);
    }
    staging.set(indices, staged);
    staged += indices.length;
    return staging.byteOffset + 4 * (staged - indices.length);
  }

  const bind = (kernel: (fields: number) => number): CompiledKernel => {
    return (buffers: Buffer[]) => {
      staged = 0;
      for (let index = 0; index < buffers.length; index++) {
        const buffer = buffers[index];
        const isList = buffer instanceof Int32Array;
        const isReachable =
          buffer instanceof Float32Array && (buffer.buffer === firstBuffer || isShared(buffer.buffer));
        const at = (MAX_ARGUMENTS + index) * FIELDS_PER_ARGUMENT;
        fields[at] = isList ? stage(buffer) : isReachable ? buffer.byteOffset : 0;
        fields[at + 1] = isList || isReachable ? buffer.length : 0;
      }
      return kernel(fieldsAddress);
    };
  };

  function allocate(rows: number, cols: number): Matrix {
    const address = claim(4 * rows * cols);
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
