// Sentences or text to a file or to standard output, in any format.
import { once } from "node:events";
import { checkTree } from "../document/check-tree.ts";
import { count } from "../document/messages.ts";
import { type ErrorPolicy, isBadData, passedOver, UNREAD_COMMENT } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import { MARKUP_FORMATS } from "../document/text-document.ts";
import {
  BUFFERED_LENGTH,
  buffered,
  encodeSentences,
  OUTPUT_FORMATS,
  type OutputFormat,
  writtenBy,
} from "../formats/output.ts";
import type { formatRows } from "../formats/tables/rows.ts";
import { endingOf, formatNamedBy } from "../io/endings.ts";
import { afterPeeking } from "../io/peek.ts";
import { eachAlternative } from "../render/trees/alternatives.ts";
import { DRAWING_FORMATS, type DrawingFormat, isDrawing } from "../render/trees/formats.ts";
import type { FileInputOptions, Warn } from "./input.ts";
import { standardStreams } from "./standard-streams.ts";
import { writeFileAtomically } from "./write-files.ts";

export type { Row, TableFormat } from "../formats/tables/rows.ts";

/** Gives `formatRows(rows, "csv" | "tsv")`, whose library only a command that writes a table need load. */
export const loadRowFormatter = async (): Promise<typeof formatRows> =>
  (await import("../formats/tables/rows.ts")).formatRows;

export const WRITABLE_FORMATS = [...OUTPUT_FORMATS, ...DRAWING_FORMATS];

export interface FileOutputOptions {
  to?: OutputFormat | DrawingFormat;
  /** The default, "-", is standard output. */
  output?: string;
  onError?: ErrorPolicy;
}

async function* drawable(sentences: AsyncIterable<Sentence>): AsyncIterable<Sentence> {
  for await (const sentence of sentences) {
    try {
      checkTree(sentence, { partial: true, severalRoots: true });
    } catch (error) {
      if (!isBadData(error)) throw error;
      yield passedOver(sentence, error);
      continue;
    }
    yield sentence;
  }
}

const MAX_REPORTED_ERRORS = 10;

/** A format without comments can hold neither the mark nor the unread lines, so those all go to standard error. */
async function* reportingErrors(
  sentences: AsyncIterable<Sentence>,
  hasComments: boolean,
  warn: Warn,
): AsyncIterable<Sentence> {
  let errors = 0;
  for await (const sentence of sentences) {
    const isBad = sentence.error !== undefined;
    const unread = isBad && !hasComments ? sentence.comments.filter((comment) => UNREAD_COMMENT.test(comment)) : [];
    if (isBad && (errors++ < MAX_REPORTED_ERRORS || !hasComments)) warn([sentence.error, ...unread].join("\n"));
    if (unread.length === 0) yield sentence;
  }
  const mark = hasComments ? 'each with a flat tree and a "# parse_error" comment' : "all shown above";
  if (errors > 0) warn(`Passed over ${count(errors, "sentence")}, ${mark}.`);
}

export function outputFormatOf({ to, output = "-" }: FileOutputOptions): OutputFormat | DrawingFormat {
  return (
    to ??
    formatNamedBy(output, WRITABLE_FORMATS) ??
    (output === "-" && standardStreams().stdout.isTTY === true ? "tree" : "conllu")
  );
}

const UNWRITTEN_ENDING = /^(?:json|xlsx?|ods|docx?|odt|rtf|pdf|png|jpe?g|parquet|sqlite|ya?ml|zip|bz2|xz|zst)$/;

/** The format in which to write what `files` hold. It warns if the output's name promises another. */
export function settleOutputFormat(
  files: readonly string[],
  options: FileOutputOptions & FileInputOptions,
  warn: Warn,
): FileOutputOptions["to"] {
  const { from, to, output = "-" } = options;
  if (to !== undefined || formatNamedBy(output, WRITABLE_FORMATS) || outputFormatOf(options) !== "conllu") return to;
  const ending = endingOf(output);
  if (UNWRITTEN_ENDING.test(ending) || formatNamedBy(output, MARKUP_FORMATS)) {
    const remedy = `Give --to one of ${WRITABLE_FORMATS.join(", ")}.`;
    warn(`Rootward does not write .${ending} files, so ${output} will hold CoNLL-U. ${remedy}`);
  }
  const isPlus = from
    ? from === "conllup"
    : files.length > 0 && files.every((file) => formatNamedBy(file, ["conllup"]));
  return isPlus ? "conllup" : undefined;
}

/** Writes to `output` or standard output. CoNLL-U and JSON Lines get any missing `sent_id` and `text`. */
export async function writeSentences(
  sentences: AsyncIterable<Sentence>,
  options: FileOutputOptions,
  warn: Warn,
): Promise<void> {
  const [format, { output = "-", onError }] = [outputFormatOf(options), options];
  const reported =
    onError === "keep"
      ? reportingErrors(
          isDrawing(format) ? drawable(sentences) : sentences,
          ["conllu", "conllup", "jsonl"].includes(format),
          warn,
        )
      : sentences;
  const color =
    output === "-" && standardStreams().stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const texts = isDrawing(format)
    ? writtenBy(
        (await import("../render/trees/drawings.ts")).drawingWriter({ format, color }),
        eachAlternative(reported),
      )
    : encodeSentences(reported, { format });
  return writeText(texts, options);
}

export const writeText = (texts: AsyncIterable<string>, { output = "-" }: FileOutputOptions): Promise<void> =>
  output === "-" ? print(texts) : writeFileAtomically(output, buffered(texts));

/** Once there is a temporary file, a signal must wait for the work in hand. So a slow first item is made before that. */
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

/** Also flushes whenever the input pauses, so that a program that sends a sentence and waits gets its answer. */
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
