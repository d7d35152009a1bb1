import { once } from "node:events";
import { fstatSync, statSync } from "node:fs";
import { basename } from "node:path";
import { isatty } from "node:tty";
import { type Command, Option } from "commander";
import { checkTree } from "../document/check-tree.ts";
import { printable, UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import { ERROR_POLICIES, type ErrorPolicy, isBadData, passedOver, UNREAD_COMMENT } from "../document/passed-over.ts";
import type { Sentence, SourceLine } from "../document/sentence.ts";
import { isSentence, type TextDocument } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import { INPUT_FORMATS, type InputFormat } from "../formats/input.ts";
import { joinFiles } from "../formats/join.ts";
import type { JsonlOptions } from "../formats/jsonl.ts";
import {
  BUFFERED_LENGTH,
  buffered,
  encodeSentences,
  OUTPUT_FORMATS,
  type OutputFormat,
  writtenBy,
} from "../formats/output.ts";
import { encodingNamed } from "../io/encodings.ts";
import { formatNamedBy } from "../io/file-kinds.ts";
import { checkReadable, type readInput, writeFileAtomically } from "../node/files.ts";
import { DRAWING_FORMATS, type DrawingFormat, isDrawing } from "../render/trees/formats.ts";

const ALL_FORMATS = [...OUTPUT_FORMATS, ...DRAWING_FORMATS];

export interface InputOutputOptions extends JsonlOptions {
  onError?: ErrorPolicy;
  from?: InputFormat;
  to?: OutputFormat | DrawingFormat;
  output?: string;
  encoding?: string;
}

export function addInputOptions(command: Command): Command {
  const from = new Option("--from <format>", "input format, if the name or the first lines do not show it");
  const onError = new Option("--on-error <action>", "keep passes a bad sentence through, marked (default: stop)");
  return command
    .addOption(from.choices(INPUT_FORMATS))
    .option("--encoding <name>", "encoding of the input, such as windows-1252, if not UTF-8", encodingNamed)
    .addOption(onError.choices(ERROR_POLICIES));
}

/** Adds what every command that turns sentences into sentences takes. Its action gets `(files, options)`. */
export function addInputOutputOptions(command: Command): Command {
  const to = new Option("--to <format>", "output format, if not that of -o (default: tree on a terminal, else conllu)");
  return addInputOptions(command)
    .argument("[files...]", "input files, gzipped or not; none, or -, for standard input")
    .addOption(to.choices(ALL_FORMATS))
    .option("-o, --output <file>", "write to this file, gzipped if it ends in .gz, instead of standard output");
}

export function warn(message: string): void {
  console.error(`Warning: ${printable(message)}`);
}

/** What `read` finds in all the files in a row. A file that cannot be opened is reported at once. */
export function readFiles<Item extends Sentence | TextDocument>(
  files: readonly string[],
  { from: format, encoding, onError, textField, idField }: InputOutputOptions,
  read: (...input: Parameters<typeof readInput>) => AsyncIterable<Item>,
): AsyncIterable<Item> {
  const paths = files.length > 0 ? files : ["-"];
  if (paths.indexOf("-") !== paths.lastIndexOf("-")) {
    throw new UsageError("STDIN_TWICE", "Standard input can be read only once. Give - only once.");
  }
  paths.forEach(checkReadable);
  if (files.length === 0 && isatty(0)) console.error("Reading standard input. End it with Ctrl-D, or name a file.");
  const onBadBytes =
    onError === "keep" ? ({ message }: Error) => warn(`${message} All such bytes are read as U+FFFD.`) : undefined;
  const warnOnce = createWarnOnce();
  async function* itemsOf(path: string): AsyncIterable<Item> {
    const isStored = (path === "-" ? fstatSync(0) : statSync(path)).isFile();
    for await (const item of read(path, { format, encoding, onError, onBadBytes, textField, idField })) {
      if (isSentence(item)) yield item;
      else if (typeof item.text !== "string")
        yield { ...item, isStored, id: paths.length > 1 ? basename(path) : undefined };
      else {
        const { file, line } = (item as { source?: SourceLine }).source ?? {};
        if (firstWordIn(item.text) < 0)
          warnOnce(`${file}:${line}`, "the text has no word. Such documents give no output.");
        if (idField !== undefined && item.id === undefined)
          warnOnce(`${file}:${line}`, `there is no id under "${idField}".`);
        yield item;
      }
    }
  }
  return joinFiles(paths.map(itemsOf), warn);
}

function createWarnOnce(): (place: string, problem: string) => void {
  const given = new Set<string>();
  return (place, problem) => {
    if (!given.has(problem)) warn(`${place}: ${problem}`);
    given.add(problem);
  };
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
async function* reportingErrors(sentences: AsyncIterable<Sentence>, hasComments: boolean): AsyncIterable<Sentence> {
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

export function outputFormatOf({ to, output = "-" }: InputOutputOptions): OutputFormat | DrawingFormat {
  const named = formatNamedBy(output.replace(/\.tex$/i, ".latex").replace(/\.htm$/i, ".html"), ALL_FORMATS);
  return to ?? named ?? (output === "-" && isatty(1) ? "tree" : "conllu");
}

/** Writes to `output` or standard output. CoNLL-U and JSON Lines get any missing `sent_id` and `text`. */
export async function writeSentences(sentences: AsyncIterable<Sentence>, options: InputOutputOptions): Promise<void> {
  const [format, { output = "-", onError }] = [outputFormatOf(options), options];
  const reported =
    onError === "keep"
      ? reportingErrors(isDrawing(format) ? drawable(sentences) : sentences, format === "conllu" || format === "jsonl")
      : sentences;
  const color = output === "-" && isatty(1) && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const texts = isDrawing(format)
    ? writtenBy((await import("../render/trees/drawings.ts")).drawingWriter({ format, color }), reported)
    : encodeSentences(reported, { format });
  return writeText(texts, options);
}

export const writeText = (texts: AsyncIterable<string>, { output = "-" }: InputOutputOptions): Promise<void> =>
  output === "-" ? print(texts) : writeFileAtomically(output, buffered(texts));

/** Also flushes whenever the input pauses, so that a program that sends a sentence and waits gets its answer. */
async function print(texts: AsyncIterable<string>): Promise<void> {
  let buffer = "";
  function flush(): void {
    if (buffer !== "") process.stdout.write(buffer);
    buffer = "";
  }
  try {
    for await (const text of texts) {
      if (buffer === "") setImmediate(flush);
      buffer += text;
      if (buffer.length >= BUFFERED_LENGTH) flush();
      if (process.stdout.writableNeedDrain) await once(process.stdout, "drain");
    }
  } finally {
    flush();
  }
}
