import { loadPipeline } from "../node/languages/load.ts";
import type { LoadOptions } from "../pipeline/load-parser.ts";
import { type Parser, parserOf } from "../pipeline/parser.ts";

export * from "./common.ts";

/**
 * Loads a ready model by its language's code or name, such as `de` or `german`, or one that `train` made, from a path,
 * a file URL or its bytes. With no model, text is taken for English unless it is plainly in another language, and
 * `auto` picks a ready model for each paragraph with no such preference.
 */
export async function loadParser(model?: string | URL | Uint8Array, options?: LoadOptions): Promise<Parser> {
  return parserOf(await loadPipeline(model, options));
}
