// The kernels of an application that has bundled Rootward, and so left the files of prebuilds/ behind.
import encodedKernels from "../../prebuilds/kernels.wasm";
import type { Kernels } from "../nn/kernels.ts";
import { createWasmMemory, wasmKernels } from "../nn/wasm-kernels.ts";

export const loadEmbeddedKernels = (): Kernels =>
  wasmKernels(new WebAssembly.Module(Buffer.from(encodedKernels, "base64")), createWasmMemory());
