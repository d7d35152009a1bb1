// The flags, input and warnings of the commands that read sentences or text.
import { type Command, Option } from "commander";
import { ERROR_POLICIES } from "../document/passed-over.ts";
import type { Sentence, TextDocument } from "../entries/index.ts";
import { encodingNamed, type readInput } from "../node/files.ts";
import { type FileInputOptions, INPUT_FORMATS, readJoined } from "../node/input.ts";
import { type FileOutputOptions, settleOutputFormat, WRITABLE_FORMATS } from "../node/output.ts";
import { standardStreams } from "../node/standard-streams.ts";
import { say, warn } from "./terminal.ts";

export type InputOutputOptions = FileInputOptions & FileOutputOptions;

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
    .argument("[files...]", "input files, gzipped or not, and folders; none, or -, for standard input")
    .addOption(to.choices(WRITABLE_FORMATS))
    .option("-o, --output <file>", "write to this file, gzipped if it ends in .gz, instead of standard output")
    .hook("preAction", () => {
      command.setOptionValue("to", settleOutputFormat(command.args, command.opts(), warn));
    });
}

/** What `read` finds in the files that a command was given, or in standard input if there are none. */
export function readFiles<Item extends Sentence | TextDocument>(
  files: readonly string[],
  options: FileInputOptions,
  read: (...input: Parameters<typeof readInput>) => AsyncIterable<Item>,
): AsyncIterable<Item> {
  if (files.length === 0 && standardStreams().stdin.isTTY)
    say("Reading standard input. End it with Ctrl-D, or name a file.");
  return readJoined(files.length > 0 ? files : ["-"], options, read, warn);
}
