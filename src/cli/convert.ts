import type { Command } from "commander";
import { readSentences } from "../node/files.ts";
import { writeSentences } from "../node/output.ts";
import { addInputOutputOptions, type InputOutputOptions, readFiles, warn } from "./io.ts";

export function addConvertCommand(program: Command): void {
  const command = program.command("convert").description("change the format of sentences and trees, without a model");
  addInputOutputOptions(command).action((files: string[], options: InputOutputOptions) => {
    // Only here does a .txt name mean plain text: from `parse`, that would throw the trees away.
    const to = options.to ?? (/\.txt(?:\.gz)?$/i.test(options.output ?? "") ? "text" : undefined);
    return writeSentences(readFiles(files, options, readSentences), { ...options, to }, warn);
  });
}
