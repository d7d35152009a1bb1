import type { Sentence, SourceLine } from "../document/sentence.ts";
import { count, errorAt } from "./messages.ts";

export const MAX_LINE_LENGTH = 1_000_000;
export const MAX_BLOCK_LINES = 100_000;

/** CR CR LF is what a second conversion to Windows line ends leaves. */
const LINE_BREAK = /\r{0,2}\n|\r/;

export type TextChunks = AsyncIterable<string> | Iterable<string>;

export interface ReadOptions {
  /** The name of the input in messages and in each sentence's `source`. */
  file?: string;
}

/** The part of a format's reader that sees whole lines, numbered from 1. Sentences come out as they are completed. */
export interface LineReader {
  read(text: string, line: number): Iterable<Sentence> | undefined;
  end?(): Iterable<Sentence>;
}

/** Feeds a `LineReader` from text that is cut anywhere. */
export class LineSplitter {
  readonly #reader: LineReader;
  readonly #file: string;
  #line = 1;
  #unfinishedLine = "";
  /** CRs at the end of a chunk wait for the next one, which may begin with their LF. */
  #unfinishedBreak = "";

  constructor(reader: LineReader, file: string) {
    this.#reader = reader;
    this.#file = file;
  }

  *push(chunk: string): Iterable<Sentence> {
    const text = this.#unfinishedBreak + chunk;
    this.#unfinishedBreak = text.endsWith("\r\r") ? "\r\r" : text.endsWith("\r") ? "\r" : "";
    const lines = text.slice(0, text.length - this.#unfinishedBreak.length).split(LINE_BREAK);
    lines[0] = this.#unfinishedLine + lines[0];
    this.#unfinishedLine = lines.pop() ?? "";
    for (const line of lines) {
      this.#checkLength(line);
      // Files that were joined have byte-order marks in the middle too.
      const sentences = this.#reader.read(line.startsWith("\ufeff") ? line.slice(1) : line, this.#line++);
      if (sentences) yield* sentences;
    }
    this.#checkLength(this.#unfinishedLine);
  }

  *end(): Iterable<Sentence> {
    yield* this.push("\n");
    yield* this.#reader.end?.() ?? [];
  }

  #checkLength(line: string): void {
    if (line.length <= MAX_LINE_LENGTH) return;
    const problem = `the line is longer than the limit of ${count(MAX_LINE_LENGTH, "character")}.`;
    const at = { file: this.#file, line: this.#line };
    throw errorAt(at, "LINE_TOO_LONG", `${problem} Check that the file has its line breaks.`);
  }
}

/** The chunks as a stream. A string is one chunk, not a chunk for each character. */
export async function* streamOf(chunks: TextChunks): AsyncIterable<string> {
  yield* typeof chunks === "string" ? [chunks] : chunks;
}

export async function* readLines(chunks: TextChunks, reader: LineReader, file: string): AsyncIterable<Sentence> {
  const splitter = new LineSplitter(reader, file);
  for await (const chunk of streamOf(chunks)) yield* splitter.push(chunk);
  yield* splitter.end();
}

/** Consecutive lines that are not blank. `line` is the number of the first. */
export interface Block extends SourceLine {
  lines: string[];
}

/** A reader for formats in which blank lines, however many, separate sentences. */
export function blockReader(file: string, readBlock: (block: Block) => Iterable<Sentence>): Required<LineReader> {
  let block: Block | undefined;
  function end(): Iterable<Sentence> {
    const finished = block;
    block = undefined;
    return finished ? readBlock(finished) : [];
  }
  function read(text: string, line: number): Iterable<Sentence> | undefined {
    if (isBlank(text)) return end();
    block ??= { file, line, lines: [] };
    if (block.lines.push(text) <= MAX_BLOCK_LINES) return undefined;
    const problem = `the sentence is longer than the limit of ${count(MAX_BLOCK_LINES, "line")}.`;
    throw errorAt(block, "SENTENCE_TOO_LONG", `${problem} Put a blank line after each sentence.`);
  }
  return { read, end };
}

/** A spreadsheet saves a blank line as a row of empty cells, which it may quote. */
function isBlank(text: string): boolean {
  return text.trim() === "" || (text.startsWith('""\t') && text.replaceAll('""', "").trim() === "");
}
