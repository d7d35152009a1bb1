import { BUNDLED_MODEL, nodeHost } from "../node/host.ts";
import { type LoadOptions, loadParser as load } from "../pipeline/load-parser.ts";
import type { Parser } from "../pipeline/parser.ts";

export { RootwardError } from "../document/errors.ts";
export type { Document, EmptyNode, MultiwordToken, Sentence, Word } from "../document/sentence.ts";
export type { TextDocument } from "../document/text-document.ts";
export { formatConllu, parseConllu, readConllu } from "../formats/conllu.ts";
export { decodeSentences } from "../formats/input.ts";
export { encodeSentences } from "../formats/output.ts";
export type { DownloadProgress } from "../pipeline/host.ts";
export type { ParserInfo } from "../pipeline/info.ts";
export type { ParseOptions, StreamOptions } from "../pipeline/parse-options.ts";
export type { LoadOptions, Parser };

/** Loads the bundled English model, or one that `train` made: from a path, a file URL or its bytes. */
export function loadParser(model: string | URL | Uint8Array = BUNDLED_MODEL, options?: LoadOptions): Promise<Parser> {
  return load(nodeHost, model, options);
}
