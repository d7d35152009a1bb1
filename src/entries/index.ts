import { nodeHost } from "../node/host.ts";
import { type LoadOptions, loadParser as load, type Parser } from "../pipeline/parser.ts";

export { RootwardError } from "../document/errors.ts";
export type { EmptyNode, MultiwordToken, Sentence, Word } from "../document/sentence.ts";
export { formatConllu, parseConllu, readConllu } from "../formats/conllu.ts";
export { decodeSentences, encodeSentences } from "../formats/sentence-formats.ts";
export type { DownloadProgress } from "../pipeline/host.ts";
export type { ParserInfo } from "../pipeline/info.ts";
export type { ParseOptions, StreamOptions } from "../pipeline/parse-options.ts";
export type { LoadOptions, Parser };

/** Loads a model that `train` made, from a path, a file URL or its bytes. */
export function loadParser(model: string | URL | Uint8Array, options?: LoadOptions): Promise<Parser> {
  return load(nodeHost, model, options);
}
