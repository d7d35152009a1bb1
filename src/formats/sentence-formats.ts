import { checkSentence } from "../document/check-shape.ts";
import { RootwardError, UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { formatConllu, readConllu } from "./conllu.ts";
import { formatConllx, readConllx } from "./conllx.ts";
import { formatJsonl } from "./jsonl.ts";
import { type ReadOptions, streamOf, type TextChunks } from "./lines.ts";
import { withIdAndText } from "./metadata.ts";
import { afterPeeking } from "./peek.ts";
import { formatHorizontal, formatVertical, readHorizontal, readVertical } from "./words.ts";

const READERS = { conllu: readConllu, conllx: readConllx, horizontal: readHorizontal, vertical: readVertical };

/** `ordinal` counts the sentences of the run from 1. */
const WRITERS = {
  conllu: (sentence, ordinal) => formatConllu(withIdAndText(sentence, ordinal)),
  conllx: formatConllx,
  jsonl: (sentence, ordinal) => formatJsonl(withIdAndText(sentence, ordinal)),
  horizontal: formatHorizontal,
  vertical: formatVertical,
} satisfies Record<string, (sentence: Sentence, ordinal: number) => string>;

export type InputFormat = keyof typeof READERS;
export type OutputFormat = keyof typeof WRITERS;

export const INPUT_FORMATS = Object.keys(READERS) as InputFormat[];
export const OUTPUT_FORMATS = Object.keys(WRITERS) as OutputFormat[];

const MAX_PEEKED_LENGTH = 65_536;
const COMMENT = /^\s*"?#/;
const CONLLU_COMMENT = /^\s*"?#\s*(?:sent_id\b|text\s*=|newdoc\b|newpar\b|global\.columns\b)/;
/** An ID and at least seven more columns. Wrong separators count too, so that the reader can say what is wrong. */
const ROW = /^ *"?\d[\d.-]*"?(?: *(?:\t[^\t]*){7}|[ ,;].*[ ,;]"?_"?(?:[ ,;]|$))/;

/** The format, out of `formats`, that a file is named after: `test.conllu.gz` gives `conllu`. */
export function formatNamedBy<Format extends string>(file: string, formats: readonly Format[]): Format | undefined {
  const name = file.toLowerCase().replace(/\.gz$/, "");
  return formats.find((format) => name.endsWith(`.${format}`));
}

/** Reads sentences in the given format, or else in the one that the file's name or first lines show. */
export function decodeSentences(
  text: TextChunks,
  { file = "<input>", format = formatNamedBy(file, INPUT_FORMATS) }: ReadOptions & { format?: InputFormat } = {},
): AsyncIterable<Sentence> {
  if (format === undefined) {
    const read = (first: string[], all: AsyncIterable<string>) =>
      READERS[recognise(first.join(""), file)](all, { file });
    return afterPeeking(streamOf(text), showsFormat, read);
  }
  if (INPUT_FORMATS.includes(format)) return READERS[format](text, { file });
  throw new UsageError("UNKNOWN_FORMAT", `"${format}" is no input format. Use one of ${INPUT_FORMATS.join(", ")}.`);
}

/** The text of each sentence. CoNLL-U and JSON Lines get any missing `sent_id` and `text`. */
export async function* encodeSentences(
  sentences: AsyncIterable<Sentence> | Iterable<Sentence>,
  { format = "conllu" }: { format?: OutputFormat } = {},
): AsyncIterable<string> {
  if (!OUTPUT_FORMATS.includes(format)) {
    throw new UsageError("UNKNOWN_FORMAT", `"${format}" is no output format. Use one of ${OUTPUT_FORMATS.join(", ")}.`);
  }
  let ordinal = 0;
  for await (const sentence of sentences) {
    checkSentence(sentence);
    yield WRITERS[format](sentence, ++ordinal);
  }
}

const isContent = (line: string): boolean => line.trim() !== "" && !COMMENT.test(line);

function showsFormat(first: string[]): boolean {
  const start = first.join("");
  const wholeLines = start.split(/[\r\n]/).slice(0, -1);
  return start.length >= MAX_PEEKED_LENGTH || wholeLines.some(isContent);
}

/** Words with spaces or line breaks between them look just like prose, so those formats are never guessed. */
function recognise(start: string, file: string): InputFormat {
  const lines = start.split(/[\r\n]/);
  const row = lines.find(isContent);
  if (row === undefined || lines.some((line) => CONLLU_COMMENT.test(line))) return "conllu";
  const cells = row.trim().split("\t");
  if (ROW.test(row)) return cells.length === 8 || /^\d+$/.test(cells[8] ?? "") ? "conllx" : "conllu";
  // Rows under a title are still CoNLL-U, whose reader will point at the title.
  if (lines.some((line) => line.split("\t").length === 10)) return "conllu";
  const remedy =
    "Give CoNLL-U, or words that are already split: --from horizontal for a sentence a line with spaces between " +
    "words, --from vertical for a word a line.";
  const kind = row.startsWith('{"') ? "JSON" : "plain text";
  throw new RootwardError("UNKNOWN_FORMAT", `${file} looks like ${kind}, not CoNLL-U. ${remedy}`);
}
