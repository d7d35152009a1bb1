import { count, errorAt } from "../document/messages.ts";
import type { ErrorPolicy } from "../document/passed-over.ts";
import type { Sentence, SourceLine } from "../document/sentence.ts";

export const MAX_LINE_LENGTH = 1_000_000;
export const MAX_GROUP_LINES = 100_000;

/** CR CR LF is what a second conversion to Windows line ends leaves. */
const LINE_BREAK = /\r{0,2}\n|\r/;

export type TextChunks = AsyncIterable<string> | Iterable<string>;

export interface ReadOptions {
  /** The name of the input in messages and in each sentence's `source`. */
  file?: string;
  /** With `keep`, lines that cannot be read become the comments of a sentence that has an `error`. */
  onError?: ErrorPolicy;
  /** The number of the first line, if the text is the rest of a file. */
  firstLine?: number;
}

/** The part of a format's reader that sees whole lines, numbered from 1. Sentences come out as they are completed. */
export interface LineReader<Item = Sentence> {
  read(text: string, line: number): Iterable<Item> | undefined;
  end?(): Iterable<Item>;
  maxLineLength?: number;
}

/** Feeds a `LineReader` from text that is cut anywhere. */
export class LineSplitter<Item = Sentence> {
  readonly #reader: LineReader<Item>;
  readonly #options: ReadOptions;
  #line: number;
  #unfinishedLine = "";
  /** CRs at the end of a chunk wait for the next one, which may begin with their LF. */
  #unfinishedBreak = "";

  constructor(reader: LineReader<Item>, options: ReadOptions) {
    this.#reader = reader;
    this.#options = options;
    this.#line = options.firstLine ?? 1;
  }

  *push(chunk: string): Iterable<Item> {
    const text = this.#unfinishedBreak + chunk;
    this.#unfinishedBreak = text.endsWith("\r\r") ? "\r\r" : text.endsWith("\r") ? "\r" : "";
    const lines = text.slice(0, text.length - this.#unfinishedBreak.length).split(LINE_BREAK);
    lines[0] = this.#unfinishedLine + lines[0];
    this.#unfinishedLine = lines.pop() ?? "";
    const { maxLineLength = MAX_LINE_LENGTH } = this.#reader;
    for (const whole of lines) {
      const line = whole.length > maxLineLength ? yield* this.#readExcess(whole, maxLineLength) : whole;
      // Files that were joined have byte-order marks in the middle too.
      const sentences = this.#reader.read(line.startsWith("\ufeff") ? line.slice(1) : line, this.#line++);
      if (sentences) yield* sentences;
    }
    this.#unfinishedLine = yield* this.#readExcess(this.#unfinishedLine, maxLineLength);
  }

  *end(): Iterable<Item> {
    yield* this.push("\n");
    yield* this.#reader.end?.() ?? [];
  }

  /** With `keep`, an overlong line is read as several. The rest of the line is returned, to be read next. */
  *#readExcess(line: string, limit: number): Generator<Item, string> {
    const { file = "<input>", onError } = this.#options;
    let rest = line;
    while (rest.length > limit) {
      const problem = `the line is longer than the limit of ${count(limit, "character")}.`;
      const remedy = "Check that the file has its line breaks.";
      if (onError !== "keep") throw errorAt({ file, line: this.#line }, "LINE_TOO_LONG", `${problem} ${remedy}`);
      const piece = rest.slice(0, limit / 2).replace(/[\ud800-\udbff]$/, "");
      yield* this.#reader.read(piece, this.#line) ?? [];
      rest = rest.slice(piece.length);
    }
    return rest;
  }
}

/** The chunks as a stream. A string is one chunk, not a chunk for each character. */
export async function* streamOf(chunks: TextChunks): AsyncIterable<string> {
  yield* typeof chunks === "string" ? [chunks] : chunks;
}

export async function* readLines<Item>(
  chunks: TextChunks,
  reader: LineReader<Item>,
  options: ReadOptions,
): AsyncIterable<Item> {
  const splitter = new LineSplitter(reader, options);
  for await (const chunk of streamOf(chunks)) yield* splitter.push(chunk);
  yield* splitter.end();
}

/** Consecutive lines that are not blank. `line` is the number of the first. */
export interface LineGroup extends SourceLine {
  lines: string[];
}

/** A reader for formats in which blank lines, however many, separate sentences. */
export function lineGroupReader<Item = Sentence>(
  { file = "<input>", onError }: ReadOptions,
  readGroup: (group: LineGroup) => Iterable<Item>,
): LineReader<Item> & { end(): Iterable<Item> } {
  let group: LineGroup | undefined;
  function end(): Iterable<Item> {
    const finished = group;
    group = undefined;
    return finished ? readGroup(finished) : [];
  }
  function read(text: string, line: number): Iterable<Item> | undefined {
    if (isBlank(text)) return end();
    group ??= { file, line, lines: [] };
    if (group.lines.push(text) <= MAX_GROUP_LINES) return undefined;
    if (onError === "keep") return end();
    const problem = `the sentence is longer than the limit of ${count(MAX_GROUP_LINES, "line")}.`;
    throw errorAt(group, "SENTENCE_TOO_LONG", `${problem} Put a blank line after each sentence.`);
  }
  return { read, end };
}

/** A spreadsheet saves a blank line as a row of empty cells, which it may quote. */
function isBlank(text: string): boolean {
  return text.trim() === "" || (text.startsWith('""\t') && text.replaceAll('""', "").trim() === "");
}
