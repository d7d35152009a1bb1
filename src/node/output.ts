// Sentences or text to a file or to standard output, in any format.
import { once } from "node:events";
import { checkTree } from "../document/check-tree.ts";
import { UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import { type ErrorPolicy, isBadData, passedOver, UNREAD_COMMENT } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import { MARKUP_FORMATS } from "../document/text-document.ts";
import { BUFFERED_LENGTH, buffered, encodeSentences, OUTPUT_FORMATS, type OutputFormat } from "../formats/output.ts";
import { writtenBy } from "../formats/writer.ts";
import { endingOf, formatNamedBy } from "../io/endings.ts";
import { afterPeeking } from "../io/peek.ts";
import { eachAlternative } from "../render/trees/alternatives.ts";
import { DRAWING_FORMATS, type DrawingFormat, isDrawing } from "../render/trees/formats.ts";
import type { Warn } from "./input.ts";
import { standardStreams } from "./standard-streams.ts";
import { writeFileAtomically } from "./write-files.ts";

export { MATCH_FORMATS, type MatchFormat } from "../render/matches/formats.ts";
export { formatNamedBy };

export const WRITABLE_FORMATS = [...OUTPUT_FORMATS, ...DRAWING_FORMATS];

export interface FileOutputOptions {
  entities?: boolean;
  to?: OutputFormat | DrawingFormat;
  /** The default, "-", is standard output. */
  output?: string;
  onError?: ErrorPolicy;
}

/** What `use` makes of a sentence. With `keep`, a sentence that it refuses is given to it again, marked and flat. */
export function orPassedOver(
  sentence: Sentence,
  onError: ErrorPolicy | undefined,
  use: (own: Sentence) => Sentence,
): Sentence {
  try {
    return use(sentence);
  } catch (error) {
    if (onError !== "keep" || !isBadData(error)) throw error;
    return use(passedOver(sentence, error));
  }
}

function drawable(sentence: Sentence): Sentence {
  checkTree(sentence, { partial: true, severalRoots: true });
  return sentence;
}

const MAX_REPORTED_ERRORS = 10;

/** Warns of bad sentences. A format without comments can neither mark them nor hold unread lines, so it warns of all. */
async function* reportingErrors(
  sentences: AsyncIterable<Sentence>,
  format: string,
  warn: Warn,
): AsyncIterable<Sentence> {
  const hasComments = ["conllu", "conllup", "jsonl"].includes(format);
  let errors = 0;
  for await (const given of sentences) {
    const sentence = isDrawing(format) ? orPassedOver(given, "keep", drawable) : given;
    if (sentence.error === undefined) {
      yield sentence;
      continue;
    }
    errors++;
    const unread = hasComments ? [] : sentence.comments.filter((comment) => UNREAD_COMMENT.test(comment));
    if (errors <= MAX_REPORTED_ERRORS || !hasComments) warn([sentence.error, ...unread].join("\n"));
    if (unread.length === 0) yield sentence;
  }
  const mark = hasComments ? 'each with a flat tree and a "# parse_error" comment' : "all shown above";
  if (errors > 0) warn(`Passed over ${count(errors, "sentence")}, ${mark}.`);
}

const DOCUMENT_ENDING = /^(?:xls[xmb]?|od[stp]|docx?|pptx?|numbers|pages|rtf|pdf|epub)$/;
const PICTURE_ENDING = /^(?:png|jpe?g|gif|webp)$/;
const DATA_ENDING = /^(?:parquet|feather|arrow|sqlite3?|db|rds|pkl|spacy|safetensors)$/;
const ARCHIVE_ENDING = /^(?:zip|tar|tgz|7z|bz2|xz|zst)$/;
const BINARY_ENDINGS = [DOCUMENT_ENDING, PICTURE_ENDING, DATA_ENDING, ARCHIVE_ENDING];
const OTHER_TEXT_ENDINGS = [...WRITABLE_FORMATS, ...MARKUP_FORMATS, "json", "yaml", "yml", "toml", "sql", "dot", "ann"];

/**
 * The format, out of `formats`, that `to` or else the output's name asks for. A name that promises another format is
 * refused, and `to` overrules only that of a text format.
 */
export function formatAskedFor<Format extends string>(
  { to, output = "-" }: { to?: Format; output?: string },
  formats: readonly Format[],
): Format | undefined {
  const ending = endingOf(output);
  const format = to ?? formatNamedBy(output, formats);
  const isBinary = BINARY_ENDINGS.some((endings) => endings.test(ending));
  const promisesOtherText = format === undefined && formatNamedBy(output, OTHER_TEXT_ENDINGS) !== undefined;
  if (!isBinary && !promisesOtherText) return format;
  const remedy = isBinary
    ? `End the name in one of the formats ${formats.join(", ")}. A spreadsheet opens csv.`
    : `Choose another ending, or give \`to\` one of ${formats.join(", ")}.`;
  throw new UsageError("UNKNOWN_FORMAT", `${output}: this command does not write .${ending} files. ${remedy}`);
}

export const isTerminal = (output = "-"): boolean => output === "-" && standardStreams().stdout.isTTY === true;
export const takesColor = (output?: string): boolean =>
  isTerminal(output) && !process.env.NO_COLOR && process.env.TERM !== "dumb";

/** Writes to `output` or standard output. CoNLL-U and JSON Lines get any missing `sent_id` and `text`. */
export async function writeSentences(
  sentences: AsyncIterable<Sentence>,
  options: FileOutputOptions,
  warn: Warn,
): Promise<void> {
  const { to: format = "conllu", output = "-", onError, entities } = options;
  const reported = onError === "keep" ? reportingErrors(sentences, format, warn) : sentences;
  if (!isDrawing(format)) return writeText(encodeSentences(reported, { format, entities }), options);
  const { drawingWriter } = await import("../render/trees/drawings.ts");
  const writer = drawingWriter({ format, color: takesColor(output) });
  return writeText(writtenBy(writer, eachAlternative(reported)), options);
}

export const writeText = (texts: AsyncIterable<string>, { output = "-" }: FileOutputOptions): Promise<void> =>
  output === "-" ? print(texts) : writeFileAtomically(output, buffered(texts));

/**
 * Calls `write` only when the first item is ready. While a temporary file exists, a signal is handled in JavaScript and
 * must wait for the running job, so Ctrl-C would be slow to end a long first job.
 */
export async function onceBegun<Item>(
  items: AsyncIterable<Item>,
  write: (all: AsyncIterable<Item>) => Promise<void>,
): Promise<void> {
  const writing = afterPeeking(
    items,
    (first) => first.length > 0,
    async function* (_first, all) {
      yield await write(all);
    },
  );
  for await (const _done of writing);
}

/** Prints in large pieces, but flushes whenever the input pauses, so that a program that waits gets its answer. */
async function print(texts: AsyncIterable<string>): Promise<void> {
  const { stdout } = standardStreams();
  let buffer = "";
  function flush(): void {
    if (buffer !== "") stdout.write(buffer);
    buffer = "";
  }
  try {
    for await (const text of texts) {
      if (buffer === "") setImmediate(flush);
      buffer += text;
      if (buffer.length >= BUFFERED_LENGTH) flush();
      if (stdout.writableNeedDrain) await once(stdout, "drain");
    }
  } finally {
    flush();
  }
}
