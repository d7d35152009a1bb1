import type { Command } from "commander";
import { addInputOutputOptions, type InputOutputOptions, inputSentences, writeSentences } from "./io.ts";

export function addConvertCommand(program: Command): void {
  const command = program.command("convert").description("change the format of sentences and trees, without a model");
  addInputOutputOptions(command).action((files: string[], options: InputOutputOptions) =>
    writeSentences(inputSentences(files, options), options),
  );
}
