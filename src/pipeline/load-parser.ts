import * as z from "zod";
import { UsageError } from "../document/errors.ts";
import { validate } from "../document/settings.ts";
import type { ProseReaders } from "../formats/markup/prose.ts";
import { bytesSource } from "../formats/safetensors.ts";
import { nameOf } from "../models/transformer/definition.ts";
import { loadSplitter, type SubwordSplitter } from "../models/transformer/subwords.ts";
import type { Backend, DownloadProgress, Host } from "./host.ts";
import { type Model, readModel, storedSpecsOf } from "./model-file.ts";
import { type Parser, parserOf } from "./parser.ts";
import { createPipeline, type Pipeline } from "./pipeline.ts";
import { completedBy, openPretrained, type Pretrained } from "./pretrained.ts";

export interface LoadOptions {
  /** `auto`, the default, takes the native kernels where they run and WebAssembly elsewhere. */
  backend?: Backend;
  /** Of the matrix products. The default is `int8`. */
  precision?: "int8" | "fp32";
  /** Called as files arrive: the model in a browser, and in Node a transformer that is not yet in the cache. */
  onProgress?(progress: DownloadProgress): void;
  signal?: AbortSignal;
  /** In a browser, the readers from `rootward/markup` that the app uses. Node has them all. */
  readers?: ProseReaders;
}

export const backendOption: z.ZodDefault<z.ZodType<Backend>> = z.enum(["auto", "native", "wasm"]).default("auto");

const loadOptions = z.strictObject({
  backend: backendOption,
  precision: z.enum(["int8", "fp32"]).default("int8"),
  onProgress: z
    .custom<LoadOptions["onProgress"]>((value) => typeof value === "function", "expected a function")
    .optional(),
  signal: z.instanceof(AbortSignal).optional(),
  readers: z.custom<ProseReaders>().optional(),
});

export const loadParser = async (...loading: Parameters<typeof loadPipeline>): Promise<Parser> =>
  parserOf(await loadPipeline(...loading));

export async function loadPipeline(
  host: Host,
  model: string | URL | Uint8Array,
  options: LoadOptions = {},
): Promise<Pipeline> {
  const { backend, precision, onProgress, signal, readers } = validate(loadOptions, options, "option");
  if (!(typeof model === "string" || model instanceof URL || model instanceof Uint8Array)) {
    const problem = "Give the model as a path, a URL or a Uint8Array. In a browser, the bundled one is not the default";
    const remedy = "serve the file rootward/models/english.safetensors, and give its URL.";
    throw new UsageError("NO_MODEL", `${problem}: ${remedy}`);
  }
  const source =
    model instanceof Uint8Array
      ? { ...bytesSource(model, "The model"), close() {} }
      : await host.openModel(model, { onProgress, signal });
  let pretrained: Pretrained | undefined;
  try {
    signal?.throwIfAborted();
    const stored = readModel(source);
    const { transformer } = stored.definition;
    if (transformer && !transformer.fineTuned) {
      const location = model instanceof Uint8Array ? null : model;
      const files = await host.findTransformerAgain(transformer.source, location, { onProgress, signal });
      pretrained = await openPretrained(host, files);
    }
    const whole = pretrained ? completedBy(stored, pretrained) : stored;
    const weights = storedSpecsOf(stored).reduce((total, { rows, cols }) => total + rows * cols, 0);
    const kernels = await host.loadKernels(backend, 5 * weights);
    return createPipeline(host, kernels, whole, await splitterOf(whole), { precision, readers });
  } finally {
    source.close();
    pretrained?.close();
  }
}

/** Words are split on the calling thread, so that workers need no copies of the tokenizer. */
async function splitterOf({ definition: { transformer }, tokenizer }: Model): Promise<SubwordSplitter | null> {
  if (!transformer || !tokenizer) return null;
  return loadSplitter(tokenizer, transformer.architecture.subwords, nameOf(transformer.source));
}
