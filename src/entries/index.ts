import { loadPipeline } from "../node/languages/load.ts";
import { DEFAULT_MODEL } from "../node/languages/ready-models.ts";
import type { LoadOptions } from "../pipeline/load-parser.ts";
import { type Parser, parserOf } from "../pipeline/parser.ts";

export * from "./common.ts";

/**
 * Loads a ready model by its language's code or name, such as `de` or `german`, or one that `train` made, from a path,
 * a file URL or its bytes. The default is English, and `auto` picks a ready model for each document.
 */
export async function loadParser(
  model: string | URL | Uint8Array = DEFAULT_MODEL,
  options?: LoadOptions,
): Promise<Parser> {
  return parserOf(await loadPipeline(model, options));
}
