import { browserHost } from "../browser/host.ts";
import { type LoadOptions, loadParser as load } from "../pipeline/load-parser.ts";
import type { Parser } from "../pipeline/parser.ts";

export * from "./common.ts";

/** Loads a model from a URL or from its bytes. The ready ones are files such as `rootward/models/english.safetensors`. */
export function loadParser(model: string | URL | Uint8Array, options?: LoadOptions): Promise<Parser> {
  return load(browserHost, model, options);
}
