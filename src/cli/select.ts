import type { Command } from "commander";
import { UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import { checkWritable, isSameFile, readInput, readSentences } from "../node/files.ts";
import { BUNDLED_MODEL, modelPath } from "../node/host.ts";
import { readJoined } from "../node/input.ts";
import { writeSentences } from "../node/output.ts";
import { addInputOutputOptions, type InputOutputOptions, readFiles, warn } from "./io.ts";
import { threadsOption, wholeNumber } from "./options.ts";

type Options = InputOutputOptions & { count: number; model?: string; exclude?: string[]; threads?: number };

export function addSelectCommand(program: Command): void {
  const command = program.command("select").description("parse text, and give the sentences most worth correcting");
  addInputOutputOptions(command)
    .requiredOption("--count <n>", "how many sentences to choose", wholeNumber(1))
    .option("--model <file>", "the model whose doubts decide (default: the bundled English one)")
    .option("--exclude <files...>", "treebanks whose sentences must not be chosen again")
    .option("--text-field <name>", "the field of jsonl input that holds the text (default: text)")
    .addOption(threadsOption())
    .action(select);
}

async function select(files: string[], options: Options): Promise<void> {
  const { count: wanted, model = BUNDLED_MODEL, exclude = [], threads, onError, encoding, output = "-" } = options;
  if (output !== "-") {
    // Only some sentences are written, so the rest of an input that was overwritten would be lost.
    if ([...files, ...exclude, modelPath(model)].some((input) => isSameFile(output, input)))
      throw new UsageError("BAD_OPTION", `${output} is one of the inputs. Give -o another name.`);
    checkWritable(output);
  }
  const source = readFiles(files, options, readInput);
  const done = readJoined(exclude, { encoding }, readSentences, () => {});
  const { selectSentences } = await import("../entries/treebank.ts");
  const chosen = await selectSentences(source, { count: wanted, model, exclude: done, threads, onError });
  if (chosen.length < wanted) warn(`The input has only ${count(chosen.length, "different sentence")} to choose from.`);
  const inOrder = (async function* () {
    yield* chosen;
  })();
  await writeSentences(inOrder, options, warn);
}
