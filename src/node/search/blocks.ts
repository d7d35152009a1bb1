// Every input as blocks of CoNLL-U text. Reading those costs more than matching, so it is left to the threads.
import { describesDocument } from "../../document/documents.ts";
import type { Sentence } from "../../document/sentence.ts";
import { isSentence, type TextDocument } from "../../document/text-document.ts";
import { COLUMNS_COMMENT } from "../../formats/conllu-plus.ts";
import { certainFormatOf, decodeInput, recognise } from "../../formats/input.ts";
import { buffered, encodeSentences } from "../../formats/output.ts";
import { withoutPadding } from "../../formats/spreadsheet.ts";
import { afterPeeking } from "../../io/peek.ts";
import { type FileInputOptions, readJoined, type Warn } from "../input.ts";
import { type readInput, readText } from "../read-files.ts";
import { lineCount } from "./skim.ts";

export interface Block {
  text: string;
  file: string;
  /** The number of its first line, or null if the file is not CoNLL-U. */
  line: number | null;
  /** The comments that describe the document in which the block begins. */
  documentLines: string[];
}

/** Gives the CoNLL-U of raw text, or of sentences that have no trees yet. */
export type Parse = (items: AsyncIterable<Sentence | TextDocument>) => AsyncIterable<string>;

interface ConlluFile extends TextDocument {
  text: AsyncIterable<string>;
  file: string;
  isConverted: boolean;
}

/** A blank line below a word. It may hold what a spreadsheet leaves, and the lines may end in any way. */
const SENTENCE_END = /\n[ \t\r"]*\n(?<=^[ "]*\d.*\r*\n[ \t\r"]*\n)|\r\r(?=[#\d])/gm;
const LAST_DOCUMENT = /.*^(#\s*newdoc[^\r\n]*(?:[\r\n]+#[^\r\n]*)*)/ms;
/** No sentence is this long, so the reader is left to say what is wrong. */
const MAX_BLOCK_LENGTH = 1 << 24;
const PEEKED_LENGTH = 65_536;
/** A sentence nearly always ends this near the end of a chunk, so the rest need not be looked through. */
const TAIL_LENGTH = 4096;

function asConllu(
  items: AsyncIterable<Sentence | TextDocument>,
  parse: Parse,
  isStored: boolean,
): AsyncIterable<string> {
  async function* marked(all: typeof items): typeof items {
    for await (const item of all) yield isSentence(item) ? item : { ...item, isStored };
  }
  return afterPeeking(
    items,
    (first) => first.length > 0,
    async function* ([first], all) {
      if (first === undefined) return;
      const hasTrees = isSentence(first) && first.words.some(({ head }) => head !== null);
      yield* hasTrees ? buffered(encodeSentences(all as AsyncIterable<Sentence>)) : parse(marked(all));
    },
  );
}

function conlluFiles(
  paths: readonly string[],
  options: FileInputOptions,
  parse: Parse,
  warn: Warn,
): AsyncIterable<ConlluFile> {
  function read(...[path, readOptions = {}]: Parameters<typeof readInput>): AsyncIterable<ConlluFile> {
    const file = path === "-" ? "<stdin>" : path;
    return afterPeeking(
      readText(path, readOptions),
      (first) => first.join("").length >= PEEKED_LENGTH,
      async function* (first, all) {
        const start = first.join("");
        const format = readOptions.format ?? certainFormatOf(file) ?? recognise(start, file);
        // A block cannot be read without the header that says what its columns are.
        if (format === "conllu" && !COLUMNS_COMMENT.test(start.trimStart()))
          return yield { text: all, file, isConverted: false };
        yield {
          text: asConllu(decodeInput(all, { ...readOptions, file }), parse, path !== "-"),
          file,
          isConverted: true,
        };
      },
    );
  }
  return readJoined(paths, options, read, warn);
}

function lastSentenceEnd(text: string, from: number): RegExpExecArray | undefined {
  SENTENCE_END.lastIndex = from;
  return [...text.matchAll(SENTENCE_END)].at(-1);
}

function endOfLastSentence(text: string): number {
  const last = lastSentenceEnd(text, Math.max(0, text.length - TAIL_LENGTH)) ?? lastSentenceEnd(text, 0);
  return last ? last.index + last[0].length : text.length > MAX_BLOCK_LENGTH ? text.length : 0;
}

async function* cut({ text: chunks, file, isConverted }: ConlluFile): AsyncIterable<Block> {
  let [rest, line, documentLines] = ["", 1, [] as string[]];
  const blockOf = (text: string): Block => ({ text, file, line: isConverted ? null : line, documentLines });
  for await (const chunk of chunks) {
    rest += chunk;
    const text = rest.slice(0, endOfLastSentence(rest));
    if (text === "") continue;
    yield blockOf(text);
    rest = rest.slice(text.length);
    line += lineCount(text);
    const opening = text.includes("newdoc") ? LAST_DOCUMENT.exec(text)?.[1] : undefined;
    documentLines =
      opening
        ?.split(/[\r\n]+/)
        .map(withoutPadding)
        .filter(describesDocument) ?? documentLines;
  }
  if (rest !== "") yield blockOf(rest);
}

/** A file that cannot be opened is reported at once. */
export function blocksOf(
  paths: readonly string[],
  options: FileInputOptions,
  parse: Parse,
  warn: Warn,
): AsyncIterable<Block> {
  const files = conlluFiles(paths, options, parse, warn);
  return (async function* () {
    for await (const file of files) yield* cut(file);
  })();
}
