import { once } from "node:events";
import { basename } from "node:path";
import { isatty } from "node:tty";
import { type Command, Option } from "commander";
import { UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { isSentence, type TextDocument } from "../document/text-document.ts";
import { formatNamedBy } from "../formats/file-kinds.ts";
import { INPUT_FORMATS, type InputFormat } from "../formats/input.ts";
import { joinFiles } from "../formats/join.ts";
import type { JsonlOptions } from "../formats/jsonl.ts";
import { count } from "../formats/messages.ts";
import {
  BUFFERED_LENGTH,
  buffered,
  encodeSentences,
  OUTPUT_FORMATS,
  type OutputFormat,
  writtenBy,
} from "../formats/output.ts";
import { ERROR_POLICIES, type ErrorPolicy } from "../formats/passed-over.ts";
import { encodingNamed } from "../formats/text.ts";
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
  console.error(`Warning: ${message}`);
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
  async function* itemsOf(path: string): AsyncIterable<Item> {
    for await (const item of read(path, { format, encoding, onError, onBadBytes, textField, idField })) {
      const isOneOfSeveralFiles = paths.length > 1 && !isSentence(item) && typeof item.text !== "string";
      yield isOneOfSeveralFiles ? { ...item, id: basename(path) } : item;
    }
  }
  return joinFiles(paths.map(itemsOf), warn);
}

const MAX_REPORTED_ERRORS = 10;

async function* reportingErrors(sentences: AsyncIterable<Sentence>): AsyncIterable<Sentence> {
  let errors = 0;
  for await (const sentence of sentences) {
    if (sentence.error !== undefined && errors++ < MAX_REPORTED_ERRORS) warn(sentence.error);
    yield sentence;
  }
  if (errors > 0)
    warn(`Passed over ${count(errors, "sentence")}, each with a flat tree and a "# parse_error" comment.`);
}

/** Writes to `output` or standard output. CoNLL-U and JSON Lines get any missing `sent_id` and `text`. */
export async function writeSentences(
  sentences: AsyncIterable<Sentence>,
  { to, output = "-", onError }: InputOutputOptions,
): Promise<void> {
  const isTerminal = output === "-" && isatty(1);
  const named = formatNamedBy(output.replace(/\.tex$/i, ".latex").replace(/\.htm$/i, ".html"), ALL_FORMATS);
  const format = to ?? named ?? (isTerminal ? "tree" : "conllu");
  const reported = onError === "keep" ? reportingErrors(sentences) : sentences;
  const color = isTerminal && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const texts = isDrawing(format)
    ? writtenBy((await import("../render/trees/drawings.ts")).drawingWriter({ format, color }), reported)
    : encodeSentences(reported, { format });
  return output === "-" ? print(texts) : writeFileAtomically(output, buffered(texts));
}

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
