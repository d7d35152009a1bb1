import * as z from "zod";
import { UsageError } from "../document/errors.ts";
import { validate } from "../document/settings.ts";
import type { ProseReaders } from "../formats/markup/prose.ts";
import { bytesSource } from "../formats/safetensors.ts";
import type { Backend, DownloadProgress, Host } from "./host.ts";
import type { Languages } from "./languages.ts";
import { type Parser, parserOf } from "./parser.ts";
import { createPipeline } from "./pipeline.ts";
import { type LoadedModel, loadModel } from "./shared-model.ts";

export interface LoadOptions {
  /** In Node, take the large ready models. The first use of one downloads a transformer of up to 1.1 GB. */
  large?: boolean;
  /** `auto`, the default, takes the native kernels where they run and WebAssembly elsewhere. */
  backend?: Backend;
  /** The matrix products are computed in this precision. The default is `int8`. */
  precision?: "int8" | "fp32";
  /** Called as files arrive: the model in a browser, and in Node a transformer that is not yet in the cache. */
  onProgress?(progress: DownloadProgress): void;
  /** Hears of downloads, text in the wrong language and markup without words. In Node the default is `process.emitWarning`. */
  onNotice?(message: string): void;
  signal?: AbortSignal;
  /** In a browser, the readers from `rootward/markup` that the app uses. Node has them all. */
  readers?: ProseReaders;
}

export const backendOption: z.ZodDefault<z.ZodType<Backend>> = z.enum(["auto", "native", "wasm"]).default("auto");

const callback = <Name extends "onProgress" | "onNotice">(): z.ZodOptional<z.ZodType<LoadOptions[Name]>> =>
  z.custom<LoadOptions[Name]>((value) => typeof value === "function", "expected a function").optional();

const loadOptions = z.strictObject({
  large: z.boolean().default(false),
  backend: backendOption,
  precision: z.enum(["int8", "fp32"]).default("int8"),
  onProgress: callback<"onProgress">(),
  onNotice: callback<"onNotice">(),
  signal: z.instanceof(AbortSignal).optional(),
  readers: z.custom<ProseReaders>().optional(),
});

export const checkLoadOptions = (options: LoadOptions): z.infer<typeof loadOptions> =>
  validate(loadOptions, options, "option");

/** One model that takes all text, whatever its language. */
export function onlyModel(main: LoadedModel): Languages {
  const { language } = main.info.model.settings;
  const own = typeof language === "string" && language !== "" ? language : null;
  return { main, own, choice: "named", detector: null, modelOf: () => main, remedyFor: () => "" };
}

export async function loadParser(host: Host, model: string | URL | Uint8Array, options?: LoadOptions): Promise<Parser> {
  return parserOf(createPipeline(host, onlyModel(await openModel(host, model, options)), options));
}

export async function openModel(
  host: Host,
  model: string | URL | Uint8Array,
  options: LoadOptions = {},
): Promise<LoadedModel> {
  const { large, backend, precision, onProgress, onNotice, signal } = checkLoadOptions(options);
  if (large) throw new UsageError("BAD_OPTION", "`large` chooses among the ready models, by their languages, in Node.");
  if (!(typeof model === "string" || model instanceof URL || model instanceof Uint8Array)) {
    const problem = "Give the model as a path, a URL or a Uint8Array. In a browser, no ready model is the default";
    const remedy = "serve a file such as rootward/models/english.safetensors, and give its URL.";
    throw new UsageError("NO_MODEL", `${problem}: ${remedy}`);
  }
  const source =
    model instanceof Uint8Array
      ? { ...bytesSource(model, "The model"), close() {} }
      : await host.openModel(model, { onProgress, signal });
  try {
    signal?.throwIfAborted();
    const location = model instanceof Uint8Array ? null : model;
    return await loadModel(host, source, location, { backend, precision, onProgress, onNotice, signal });
  } finally {
    source.close();
  }
}
