// The input formats, and how to tell them apart.
import { RootwardError, UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { isLayout, isSentence, type TextDocument, type TextFormat } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import { formatNamedBy } from "../io/endings.ts";
import { type ReadOptions, streamOf, type TextChunks } from "../io/lines.ts";
import { afterPeeking } from "../io/peek.ts";
import { readConllu } from "./conllu.ts";
import { readConllx } from "./conllx.ts";
import { type JsonlOptions, readJsonl } from "./jsonl.ts";
import { readHorizontal, readVertical } from "./words.ts";

type Reader = (text: TextChunks, options: ReadOptions & JsonlOptions) => AsyncIterable<Sentence | TextDocument>;

const asDocument = (from: TextFormat): Reader =>
  async function* (text, { file = "<input>" }) {
    yield { text: streamOf(text), from, source: { file, line: 1 } };
  };

const asTable = (format: "csv" | "tsv"): Reader =>
  async function* (text, options) {
    yield* (await import("./tables/documents.ts")).readTable(text, format, options);
  };

async function* readVrt(text: TextChunks, options: ReadOptions): AsyncIterable<Sentence> {
  yield* (await import("./vrt/reader.ts")).readVrt(text, options);
}

const READERS = {
  text: asDocument("text"),
  paragraphs: asDocument("paragraphs"),
  lines: asDocument("lines"),
  horizontal: readHorizontal,
  vertical: readVertical,
  conllu: readConllu,
  conllx: readConllx,
  jsonl: readJsonl,
  conllup: readConllu,
  vrt: readVrt,
  markdown: asDocument("markdown"),
  html: asDocument("html"),
  xml: asDocument("xml"),
  subtitles: asDocument("subtitles"),
  csv: asTable("csv"),
  tsv: asTable("tsv"),
} satisfies Record<string, Reader>;

export type InputFormat = keyof typeof READERS;
export const INPUT_FORMATS = Object.keys(READERS) as InputFormat[];
export type InputOptions = ReadOptions & JsonlOptions & { format?: InputFormat };

/**
 * Reads the given format, or else the one that the file's name or first lines show. A document's text must be read
 * before the next item is asked for.
 */
export function decodeInput(text: TextChunks, options: InputOptions = {}): AsyncIterable<Sentence | TextDocument> {
  const { file = "", format = certainFormatOf(file) } = options;
  if (format === undefined) {
    return afterPeeking(streamOf(text), showsFormat, (first, all) =>
      withDoubt(READERS[formatOf(first.join(""), options)](all, options)),
    );
  }
  if (INPUT_FORMATS.includes(format)) return READERS[format](text, options);
  throw new UsageError("UNKNOWN_FORMAT", `"${format}" is no input format. Use one of ${INPUT_FORMATS.join(", ")}.`);
}

/** The format of an input that begins with `start`: the given one, else that of its name, else that of its first lines. */
export function formatOf(start: string, { file = "", format = certainFormatOf(file) }: InputOptions = {}): InputFormat {
  if (format) return format;
  const seeming = SIGNATURES.find(([signature]) => signature.test(start))?.[1] ?? recogniseByLines(start);
  const table = formatNamedBy(file, TABLES);
  if (!table) return seeming;
  // A title may look like a comment, and a table of words like CoNLL-U, so the first row must be a word's.
  const row = start.split(/[\r\n]/).find(isContent) ?? "";
  return seeming.startsWith("conll") && (ROW.test(row) || isMisseparatedRow(row)) ? seeming : table;
}

const TABLES = ["csv", "tsv"] as const;

/** The format that a file's name settles. A spreadsheet gives a table's ending to CoNLL-U too, so that settles nothing. */
export const certainFormatOf = (file: string): InputFormat | undefined =>
  formatNamedBy(file, TABLES) ? undefined : formatNamedBy(file, INPUT_FORMATS);

/** A file whose very first item is at fault may not be in the format that it seemed to be. */
async function* withDoubt<Item>(items: AsyncIterable<Item>): AsyncIterable<Item> {
  let isFirst = true;
  try {
    for await (const item of items) {
      isFirst = false;
      yield item;
    }
  } catch (error) {
    if (!(isFirst && error instanceof RootwardError && /^(?:CONLL|JSONL)/.test(error.code))) throw error;
    throw new RootwardError(error.code, `${error.message} If the file is prose, parse it with \`from\` text.`);
  }
}

/** Reads sentences whose words are given, in the given format or in the one that the name or first lines show. */
export function decodeSentences(
  text: TextChunks,
  options: ReadOptions & { format?: Exclude<InputFormat, TextFormat | "csv" | "tsv"> } = {},
): AsyncIterable<Sentence> {
  return onlySentences(decodeInput(text, options), options.file ?? "<input>");
}

export async function* onlySentences(
  items: AsyncIterable<Sentence | TextDocument>,
  file: string,
): AsyncIterable<Sentence> {
  for await (const item of items) {
    if (isSentence(item)) yield item;
    else if (!(await isBlank(item))) {
      const whole = item.from === undefined || isLayout(item.from) ? "plain text" : `text in ${item.from}`;
      const kind = typeof item.text === "string" ? "a table or JSON that holds raw text" : whole;
      const remedy =
        "`rootward parse` turns raw text into CoNLL-U. For words that are already split, give `from` horizontal " +
        "(a sentence a line, with spaces between words) or `from` vertical (a word a line).";
      throw new RootwardError("UNKNOWN_FORMAT", `${file} looks like ${kind}, not CoNLL-U. ${remedy}`);
    }
  }
}

async function isBlank({ text }: TextDocument): Promise<boolean> {
  for await (const chunk of streamOf(text)) if (firstWordIn(chunk) >= 0) return false;
  return true;
}

const MAX_PEEKED_LENGTH = 65_536;
const COMMENT = /^\s*"?#/;
const CONLLU_COMMENT =
  /^\s*"?#\s*(?:(?:sent_id|text|global\.columns)\s*=|sent_id\s|new(?:doc|par)\s*(?:id\s*=|"?\s*$))/;
/** A word's row has an ID and at least seven more columns. */
const ROW = /^ *"?\d[\d.-]*"? *(?:\t[^\t]*){7}/;

const isContent = (line: string): boolean => line.trim() !== "" && !COMMENT.test(line);

/** A row with spaces or commas in place of tabs still counts as CoNLL-U, so that its reader can say what is wrong. */
function isMisseparatedRow(line: string): boolean {
  const cells = line
    .replaceAll('"', "")
    .trim()
    .split(/[\s,;]+/);
  return cells.length >= 9 && cells.length <= 14 && /^(?:1|1-\d)$/.test(cells[0]) && cells.slice(-3).includes("_");
}

/** Whether the first chunks of an input are enough to tell its format. */
export function showsFormat(first: string[]): boolean {
  const start = first.join("");
  const wholeLines = start.split(/[\r\n]/).slice(0, -1);
  return start.length >= MAX_PEEKED_LENGTH || wholeLines.some(isContent);
}

/** Each of these openings shows a format, because no prose begins so. */
const SIGNATURES: [RegExp, InputFormat][] = [
  [/^\s*<!--\s*#vrt\s/, "vrt"],
  [/^\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+)?html[\s>]/i, "html"],
  // In VRT, a tag stands alone on its line.
  [/^\s*<(?:p|div|h[1-6]|article|section)(?: [^<>\n]*)?> *[^\s]/i, "html"],
  [/^\s*<(?:\?xml\s|TEI[\s>])/, "xml"],
  [/^\ufeff?WEBVTT\s|^\s*\d+\s+\d+:\d\d:\d\d,\d+ --> /, "subtitles"],
];

/** Words with spaces or line breaks between them look just like prose, so those formats are never guessed. */
function recogniseByLines(start: string): InputFormat {
  const lines = start.replace(/^\ufeff/, "").split(/[\r\n]/);
  const first = lines.findIndex(isContent);
  const comments = first < 0 ? lines : lines.slice(0, first);
  if (comments.some((line) => CONLLU_COMMENT.test(line))) return "conllu";
  if (first < 0) return start.trim() === "" && start.length < MAX_PEEKED_LENGTH ? "conllu" : "text";
  const row = lines[first];
  const cells = row.trim().split("\t");
  if (ROW.test(row)) return cells.length === 8 || /^\d+$/.test(cells[8] ?? "") ? "conllx" : "conllu";
  // Rows under a title are still CoNLL-U, whose reader will point at the title.
  const isFirstRow = (line: string): boolean => /^1\t(?:[^\t]+\t){5}(?:\d+|_)(?:\t[^\t]+){3}$/.test(line);
  if (isMisseparatedRow(row) || lines.some(isFirstRow)) return "conllu";
  const opening = lines.slice(first, first + 6).join(" ");
  return /^\s*(?:\[\s*)?\{\s*"[^"]*"\s*:/.test(opening.slice(0, 1000)) ? "jsonl" : "text";
}
