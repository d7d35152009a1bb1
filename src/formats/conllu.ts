import type { Sentence } from "../document/sentence.ts";
import { LineSplitter, type ReadOptions, readLines, type TextChunks } from "../io/lines.ts";
import { conlluReader } from "./conllu-reader.ts";

export { formatConllu } from "./conllu-writer.ts";

/** Reads CoNLL-U from text that is cut anywhere, a sentence at a time. The heads need not form a tree. */
export function readConllu(chunks: TextChunks, options: ReadOptions = {}): AsyncIterable<Sentence> {
  return readLines(chunks, conlluReader(options), options);
}

/** Reads CoNLL-U that is all in memory. The heads need not form a tree. */
export function parseConllu(text: string, options: ReadOptions = {}): Sentence[] {
  const splitter = new LineSplitter(conlluReader(options), options);
  return [...splitter.push(text), ...splitter.end()];
}
