import { BUNDLED_MODEL, nodeHost } from "../node/host.ts";
import { type LoadOptions, loadParser as load } from "../pipeline/load-parser.ts";
import type { Parser } from "../pipeline/parser.ts";

export * from "./common.ts";

/** Loads the bundled English model, or one that `train` made: from a path, a file URL or its bytes. */
export function loadParser(model: string | URL | Uint8Array = BUNDLED_MODEL, options?: LoadOptions): Promise<Parser> {
  return load(nodeHost, model, options);
}
