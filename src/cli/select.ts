import { Readable } from "node:stream";
import type { Command } from "commander";
import { count } from "../document/messages.ts";
import { listFiles, readJoined } from "../node/input.ts";
import { filesOfModel } from "../node/languages/ready-models.ts";
import { writeSentences } from "../node/output.ts";
import { readInput, readSentences } from "../node/read-files.ts";
import { showingDownloads } from "./downloads.ts";
import { addInputOutputOptions, chooseOutputFormat, prepareInput } from "./io.ts";
import { readLists } from "./lists.ts";
import { largeOption, modelOption, threadsOption, wholeNumber } from "./options.ts";
import type { ParsingOptions } from "./parse.ts";
import { warn } from "./terminal.ts";

type Options = ParsingOptions & { count: number; exclude?: string[] };

export function addSelectCommand(program: Command): void {
  const command = program.command("select").description("parse text, and give the sentences most worth correcting");
  addInputOutputOptions(command)
    .requiredOption("--count <n>", "how many sentences to choose", wholeNumber(1))
    .addOption(modelOption())
    .addOption(largeOption())
    .option("--exclude <files...>", "treebanks whose sentences must not be chosen again")
    .option("--text-field <name>", "the column of a table, or field of jsonl, that holds the text (default: text)")
    .option("--abbreviations <file>", "words that keep their full stop and end no sentence, one to a line")
    .option("--protect <regex...>", "make each match in raw text one token")
    .addOption(threadsOption())
    .action(select);
}

async function select(operands: string[], flags: Options): Promise<void> {
  const { count: wanted, model, large, exclude = [], threads, onError, encoding } = flags;
  const { files, read, lists } = await readLists(operands, flags);
  const options = { ...flags, to: chooseOutputFormat(files, flags) };
  const alsoRead = [...exclude, ...filesOfModel(model, large), ...read];
  const source = readJoined(await prepareInput(files, options, { alsoRead }), options, readInput, warn);
  const done = readJoined(listFiles(exclude), { encoding }, readSentences, () => {});
  const { selectSentences } = await import("../entries/treebank.ts");
  const selecting = { ...lists, count: wanted, model, large, exclude: done, threads, onError };
  const chosen = await showingDownloads((controls) => selectSentences(source, { ...selecting, ...controls }));
  if (chosen.length === 0) warn("The input has no new sentence to choose.");
  else if (chosen.length < wanted)
    warn(`The input has only ${count(chosen.length, "different sentence")} to choose from.`);
  await writeSentences(Readable.from(chosen), options, warn);
}
