// The flags and the first steps of the commands that read sentences or text.
import { type Command, Option } from "commander";
import { ERROR_POLICIES } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import { isSentence, type TextDocument } from "../document/text-document.ts";
import { type FileInputOptions, INPUT_FORMATS, type Inputs } from "../node/input.ts";
import { type FileOutputOptions, formatAskedFor, formatNamedBy, isTerminal, WRITABLE_FORMATS } from "../node/output.ts";
import { displayName } from "../node/read-files.ts";
import { isRestorable, type Rewriting } from "../node/restorable.ts";
import { standardStreams } from "../node/standard-streams.ts";
import { checkInputFlags, checkOutputFlags, type InputNeed, optionLostIn } from "./applicable.ts";
import { type FileUse, guardFiles } from "./guard.ts";
import { encodingOption } from "./options.ts";
import { say, warn } from "./terminal.ts";

type WritableFormat = (typeof WRITABLE_FORMATS)[number];
export type InputOutputOptions = FileInputOptions & FileOutputOptions;

export function addInputOptions(command: Command): Command {
  const from = new Option("--from <format>", "input format, if the name or the first lines do not show it");
  const onError = new Option("--on-error <action>", "keep passes a bad sentence through, marked (default: stop)");
  return command
    .addOption(from.choices(INPUT_FORMATS))
    .addOption(encodingOption())
    .addOption(onError.choices(ERROR_POLICIES));
}

/** Adds what every command that turns files into one output takes. Its action gets `files` as its last operand. */
export function addInputOutputOptions(
  command: Command,
  formats: readonly string[] = WRITABLE_FORMATS,
  byDefault = "tree on a terminal, else conllu",
): Command {
  return addInputOptions(command)
    .argument("[files...]", "input files, gzipped or not, and folders; none, or -, for standard input")
    .addOption(new Option("--to <format>", `output format, if not that of -o (default: ${byDefault})`).choices(formats))
    .option("-o, --output <file>", "write to this file, gzipped if it ends in .gz, instead of standard output");
}

/** The format in which to write the sentences of `files`. It is refused if it has no place for what a flag asks for. */
export function chooseOutputFormat(files: readonly string[], options: InputOutputOptions): WritableFormat {
  const { from, output } = options;
  const isDrawn = isTerminal(output) && !optionLostIn("tree", options);
  // If all the input is CoNLL-U Plus, the output keeps its columns.
  const isPlus = from
    ? from === "conllup"
    : files.length > 0 && files.every((file) => formatNamedBy(file, ["conllup"]));
  const format = formatAskedFor(options, WRITABLE_FORMATS) ?? (isDrawn ? "tree" : isPlus ? "conllup" : "conllu");
  checkOutputFlags(format, options);
  return format;
}

/** Checks the files of a command against its output and its flags. With no files, it reads standard input. */
export async function prepareInput(
  files: readonly string[],
  options: FileInputOptions & { output?: string },
  { needs, ...use }: Omit<FileUse, "inputs"> & { needs?: readonly InputNeed[] } = {},
): Promise<Inputs> {
  const inputs = await guardFiles({ ...options, ...use, inputs: files.length > 0 ? files : ["-"] });
  const onPipeStart = await checkInputFlags(inputs.paths, options, needs);
  if (files.length === 0 && standardStreams().stdin.isTTY)
    say("Reading standard input. End it with Ctrl-D, or name a file.");
  return { ...inputs, onPipeStart };
}

/** The test of whether a command may write over one of its inputs. */
export const givesBack =
  (
    options: InputOutputOptions & { to: string },
    changes: Pick<Rewriting, "replaced" | "keepsText">,
  ): FileUse["givesBack"] =>
  (input) =>
    isRestorable(options.output ?? input, { ...options, ...changes, file: displayName(input) });

/** Hands the items on, and gives the warning at the first sentence that has an enhanced graph of its own. */
export async function* warningOfGraphs<Item extends Sentence | TextDocument>(
  items: AsyncIterable<Item>,
  warning: string,
): AsyncIterable<Item> {
  let hasWarned = false;
  for await (const item of items) {
    if (
      !hasWarned &&
      isSentence(item) &&
      (item.emptyNodes.length > 0 || item.words.some(({ deps }) => deps !== null))
    ) {
      warn(warning);
      hasWarned = true;
    }
    yield item;
  }
}
