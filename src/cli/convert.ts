import type { Command } from "commander";
import type { Sentence } from "../document/sentence.ts";
import { contentOf, isStored, readJoined } from "../node/input.ts";
import { formatNamedBy, orPassedOver, writeSentences } from "../node/output.ts";
import { readSentences, startOf } from "../node/read-files.ts";
import {
  addInputOutputOptions,
  chooseOutputFormat,
  givesBack,
  type InputOutputOptions,
  prepareInput,
  warningOfGraphs,
} from "./io.ts";
import { warn } from "./terminal.ts";

export function addConvertCommand(program: Command): void {
  const command = program.command("convert").description("change the format of sentences and trees, without a model");
  addInputOutputOptions(command)
    .option("--enhanced", "write the enhanced graph of each tree to DEPS")
    .option("--entities", "give a table the column ner, from the entities in MISC");
  command.action(convert);
}

async function convert(files: string[], flags: InputOutputOptions & { enhanced?: boolean }): Promise<void> {
  // Only here does a .txt name mean plain text: from `parse`, that would throw the trees away.
  const asked = flags.to ?? (formatNamedBy(flags.output ?? "", ["txt"]) ? "text" : undefined);
  const options = { ...flags, to: chooseOutputFormat(files, { ...flags, to: asked }) };
  const inputs = await prepareInput(files, options, {
    givesBack: givesBack(options, { replaced: options.enhanced ? ["deps"] : [], keepsText: false }),
    takes: (file) => holdsSentences(file, options),
  });
  const sentences = readJoined(inputs, options, readSentences, warn);
  const warning = "The input's own DEPS and empty nodes are replaced. To keep them, leave out --enhanced.";
  const written = options.enhanced ? withGraphs(warningOfGraphs(sentences, warning), options) : sentences;
  await writeSentences(written, options, warn);
}

async function holdsSentences(file: string, options: InputOutputOptions): Promise<boolean> {
  if (!isStored(file)) return true;
  const content = await contentOf(await startOf(file, options).catch(() => ""), file, options);
  return content === "words" || content === "trees";
}

async function* withGraphs(
  sentences: AsyncIterable<Sentence>,
  { onError }: InputOutputOptions,
): AsyncIterable<Sentence> {
  const { enhance } = await import("../entries/index.ts");
  for await (const sentence of sentences) yield orPassedOver(sentence, onError, enhance);
}
