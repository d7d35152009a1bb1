// In a browser the parser runs on one thread, in WebAssembly memory that is not shared, so that a page needs no COOP or
// COEP headers.
import encodedKernels from "../../prebuilds/kernels-unshared.wasm";
import { RootwardError, UsageError } from "../document/errors.ts";
import { bytesSource } from "../formats/safetensors.ts";
import { concatBytes } from "../io/bytes.ts";
import { createFixedWasmMemory, wasmKernels } from "../nn/wasm-kernels.ts";
import type { DownloadControls, Host } from "../pipeline/host.ts";

/** Caches and activations get this much memory beside the weights. Pages that are never touched cost nothing. */
const WORKING_BYTES = 2 ** 28;

let compiled: Promise<WebAssembly.Module> | undefined;

/** The build gzips the kernels before it writes them as base64. */
async function compileKernels(): Promise<WebAssembly.Module> {
  const gzipped = new Blob([Uint8Array.from(atob(encodedKernels), (byte) => byte.charCodeAt(0))]);
  const unzipped = new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip")));
  return WebAssembly.compile(await unzipped.arrayBuffer());
}

async function download(
  url: string | URL,
  { onProgress, signal }: DownloadControls,
  cache?: "no-store",
): Promise<Uint8Array> {
  const failure = (problem: string, cause?: unknown): RootwardError =>
    new RootwardError(
      "DOWNLOAD_FAILED",
      `Cannot load the model from ${url}: ${problem}. Check that the file is served there.`,
      { cause },
    );
  try {
    const response = await fetch(url, { signal, cache });
    if (!response.ok || !response.body) throw failure(`the server answered ${response.status}`);
    if (response.headers.get("Content-Type")?.startsWith("text/html")) throw failure("the server sent a web page");
    const stated = Number(response.headers.get("Content-Length"));
    const [reader, chunks] = [response.body.getReader(), [] as Uint8Array[]];
    let bytes = 0;
    for (let step = await reader.read(); !step.done; step = await reader.read()) {
      chunks.push(step.value);
      bytes += step.value.length;
      // Some servers state no length, or that of the compressed file, so the total is at least what has arrived.
      onProgress?.({ stage: "download", file: String(url), bytes, totalBytes: Math.max(stated, bytes) });
    }
    return concatBytes(chunks);
  } catch (error) {
    signal?.throwIfAborted();
    if (!(error instanceof TypeError)) throw error;
    // Chromium fails one of two downloads of the same file at once, if the file is too large for its cache.
    if (!cache) return download(url, { onProgress, signal }, "no-store");
    throw failure(error.message, error);
  }
}

export const browserHost: Host = {
  defaultThreads: 1,

  async loadKernels(backend, weightBytes = 0) {
    if (backend === "native") throw new UsageError("NO_NATIVE_KERNELS", "A browser has only the wasm back end.");
    compiled ??= compileKernels();
    return wasmKernels(await compiled, createFixedWasmMemory(WORKING_BYTES + weightBytes));
  },

  openModel: async (url, controls = {}) => ({ ...bytesSource(await download(url, controls), String(url)), close() {} }),

  openTransformer() {
    const remedy = "Use one that was trained without a transformer. One that was trained with `fineTune` works too.";
    throw new RootwardError(
      "NEEDS_TRANSFORMER",
      `This model needs a transformer's own files, which only Node can fetch. ${remedy}`,
    );
  },

  startWorkers() {
    throw new UsageError("BAD_OPTION", "In a browser, threads must be 1. Load a parser in each Web Worker instead.");
  },
};
