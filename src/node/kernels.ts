import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { RootwardError } from "../document/errors.ts";
import type { Kernels, KernelsHandle } from "../nn/kernels.ts";
import { type Addon, nativeKernels } from "../nn/native-kernels.ts";
import { checkKernels } from "../nn/self-check.ts";
import { createWasmMemory, wasmKernels } from "../nn/wasm-kernels.ts";
import type { Backend } from "../pipeline/host.ts";
import { packagePath } from "./package.ts";

export const loadAddon = (): Addon =>
  createRequire(import.meta.url)(packagePath("prebuilds", `${process.platform}-${process.arch}.node`));

function loadNative(): Kernels {
  const addon = loadAddon();
  const supported = Object.keys(addon.instructionSets);
  const instructionSet = process.env.ROOTWARD_INSTRUCTION_SET || supported[0];
  if (supported.length === 0) throw new Error("this CPU lacks AVX2");
  if (!supported.includes(instructionSet)) {
    throw new Error(`ROOTWARD_INSTRUCTION_SET is ${instructionSet}, but this CPU has ${supported.join(", ")}`);
  }
  const kernels = nativeKernels(addon, instructionSet);
  checkKernels(kernels);
  return kernels;
}

function loadWasm(): Kernels {
  return wasmKernels(
    new WebAssembly.Module(readFileSync(packagePath("prebuilds", "kernels.wasm"))),
    createWasmMemory(),
  );
}

let warned = false;

export function loadKernels(backend: Backend): Kernels {
  if (backend === "wasm") return loadWasm();
  try {
    return loadNative();
  } catch (cause) {
    if (cause instanceof RootwardError && cause.code === "PACKAGE_MOVED") throw cause;
    const reason = cause instanceof Error ? cause.message.split("\n")[0] : String(cause);
    const problem = `The native kernels cannot run on ${process.platform}-${process.arch} (${reason}).`;
    if (backend === "native")
      throw new RootwardError("NO_NATIVE_KERNELS", `${problem} Use the wasm back end.`, { cause });
    if (!warned) process.emitWarning(`${problem} Using WebAssembly, which is slower.`, "RootwardWarning");
    warned = true;
    return loadWasm();
  }
}

/** Makes kernels for this thread that compute on the memory of another thread's kernels. */
export function joinKernels(handle: KernelsHandle): Kernels {
  return handle.backend === "wasm"
    ? wasmKernels(handle.module, handle.memory)
    : nativeKernels(loadAddon(), handle.instructionSet);
}
