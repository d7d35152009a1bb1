// What `rootward` exports on every platform, beside `loadParser`.

export type { ErrorCode } from "../document/error-codes.ts";
export { RootwardError } from "../document/errors.ts";
export type {
  Document,
  Entity,
  ParsedDocument,
  ParsedSentence,
  ParsedWord,
  Sentence,
  Word,
} from "../document/sentence.ts";
export type { Deprel, Upos } from "../document/suggestions.ts";
export type { TextDocument } from "../document/text-document.ts";
export { formatConllu, parseConllu, readConllu } from "../formats/conllu.ts";
export { decodeSentences } from "../formats/input.ts";
export { encodeSentences } from "../formats/output.ts";
export type { DownloadProgress } from "../pipeline/host.ts";
export type { ParserInfo } from "../pipeline/info.ts";
export type { LoadOptions } from "../pipeline/load-parser.ts";
export type { ParseOptions, StreamOptions } from "../pipeline/parse-options.ts";
export type { Parser } from "../pipeline/parser.ts";
export type { StreamSource } from "../pipeline/sources.ts";
export { appositionsOf, phraseOf } from "../trees/arguments.ts";
export type { Clause } from "../trees/clauses/clause.ts";
export { clauses } from "../trees/clauses/clauses.ts";
export type { ClauseOptions } from "../trees/clauses/lists.ts";
export { enhance } from "../trees/enhanced/enhance.ts";
export { type NounPhrase, nounPhrases } from "../trees/noun-phrases.ts";
export { ancestorsOf, childrenOf, pathBetween, type Span, spanOf, subtreeOf } from "../trees/walks.ts";
