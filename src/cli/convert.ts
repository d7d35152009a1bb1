import type { Command } from "commander";
import { isBadData, passedOver } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import { readSentences } from "../node/files.ts";
import { writeSentences } from "../node/output.ts";
import { addInputOutputOptions, type InputOutputOptions, readFiles } from "./io.ts";
import { warn } from "./terminal.ts";

export function addConvertCommand(program: Command): void {
  const command = program.command("convert").description("change the format of sentences and trees, without a model");
  addInputOutputOptions(command).option("--enhanced", "write the enhanced graph of each tree to DEPS");
  command.action((files: string[], options: InputOutputOptions & { enhanced?: boolean }) => {
    // Only here does a .txt name mean plain text: from `parse`, that would throw the trees away.
    const to = options.to ?? (/\.txt(?:\.gz)?$/i.test(options.output ?? "") ? "text" : undefined);
    const sentences = readFiles(files, options, readSentences);
    return writeSentences(options.enhanced ? withGraphs(sentences, options) : sentences, { ...options, to }, warn);
  });
}

async function* withGraphs(
  sentences: AsyncIterable<Sentence>,
  { onError }: InputOutputOptions,
): AsyncIterable<Sentence> {
  const { enhance } = await import("../entries/index.ts");
  function enhanced(sentence: Sentence): Sentence {
    try {
      return enhance(sentence);
    } catch (error) {
      if (onError !== "keep" || !isBadData(error)) throw error;
      return enhance(passedOver(sentence, error));
    }
  }
  let hasWarned = false;
  for await (const sentence of sentences) {
    if (!hasWarned && (sentence.emptyNodes.length > 0 || sentence.words.some(({ deps }) => deps !== null))) {
      warn("The input's own DEPS and empty nodes are replaced. To keep them, leave out --enhanced.");
      hasWarned = true;
    }
    yield enhanced(sentence);
  }
}
