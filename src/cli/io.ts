import { once } from "node:events";
import { isatty } from "node:tty";
import { type Command, Option } from "commander";
import { UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { joinFiles } from "../formats/join.ts";
import {
  encodeSentences,
  formatNamedBy,
  INPUT_FORMATS,
  type InputFormat,
  OUTPUT_FORMATS,
  type OutputFormat,
} from "../formats/sentence-formats.ts";
import { encodingNamed } from "../formats/text.ts";
import { checkReadable, readSentences, writeFileAtomically } from "../node/files.ts";

const BUFFERED_LENGTH = 1 << 16;

export interface InputOutputOptions {
  from?: InputFormat;
  to?: OutputFormat;
  output?: string;
  encoding?: string;
}

/** Adds what every command that turns sentences into sentences takes. Its action gets `(files, options)`. */
export function addInputOutputOptions(command: Command): Command {
  const from = new Option("--from <format>", "input format, if the name or the first lines do not show it");
  const to = new Option("--to <format>", "output format, if not that of the output's name or else conllu");
  return command
    .argument("[files...]", "input files, gzipped or not; none, or -, for standard input")
    .addOption(from.choices(INPUT_FORMATS))
    .addOption(to.choices(OUTPUT_FORMATS))
    .option("-o, --output <file>", "write to this file, gzipped if it ends in .gz, instead of standard output")
    .option("--encoding <name>", "encoding of the input, such as windows-1252, if not UTF-8", encodingNamed);
}

export function warn(message: string): void {
  console.error(`Warning: ${message}`);
}

/** The sentences of all the files in a row. A file that cannot be opened is reported at once. */
export function inputSentences(
  files: readonly string[],
  { from, encoding }: InputOutputOptions,
): AsyncIterable<Sentence> {
  const paths = files.length > 0 ? files : ["-"];
  if (paths.indexOf("-") !== paths.lastIndexOf("-")) {
    throw new UsageError("STDIN_TWICE", "Standard input can be read only once. Give - only once.");
  }
  paths.forEach(checkReadable);
  if (files.length === 0 && isatty(0)) console.error("Reading standard input. End it with Ctrl-D, or name a file.");
  const inputs = paths.map((path) => readSentences(path, { format: from, encoding }));
  return joinFiles(inputs, warn);
}

/** Writes to `output` or standard output. CoNLL-U and JSON Lines get any missing `sent_id` and `text`. */
export function writeSentences(
  sentences: AsyncIterable<Sentence>,
  { to, output = "-" }: InputOutputOptions,
): Promise<void> {
  const texts = encodeSentences(sentences, { format: to ?? formatNamedBy(output, OUTPUT_FORMATS) });
  return output === "-" ? print(texts) : writeFileAtomically(output, buffered(texts));
}

async function* buffered(texts: AsyncIterable<string>): AsyncIterable<string> {
  let buffer = "";
  for await (const text of texts) {
    buffer += text;
    if (buffer.length < BUFFERED_LENGTH) continue;
    yield buffer;
    buffer = "";
  }
  yield buffer;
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
