import { setFlagsFromString } from "node:v8";
import { type Command, Option } from "commander";
import { UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import type { LoadOptions, Parser, StreamOptions } from "../entries/index.ts";
import { count } from "../formats/messages.ts";
import { checkWritable, isSameFile } from "../node/files.ts";
import { addInputOutputOptions, type InputOutputOptions, inputSentences, warn, writeSentences } from "./io.ts";
import { backendOption, orderOption, setOption, threadsOption } from "./options.ts";

type Options = InputOutputOptions & LoadOptions & StreamOptions & { model: string };

const addColumns = (text: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...text.split(",").map((name) => name.trim().toLowerCase()),
];

export function addParseCommand(program: Command): void {
  const command = program
    .command("parse")
    .description("predict tags and trees for sentences whose words are given")
    .requiredOption("--model <file>", "a model made by rootward train");
  addInputOutputOptions(command)
    .addOption(orderOption("which decoder of a second-order model to use (default: the highest)"))
    .option("--projective", "allow no crossing arcs (first order)")
    .option("--confidence", "write the probability of each head and label to MISC")
    .option("--keep <columns>", "keep given cells of these columns, such as upos or head,deprel", addColumns)
    .addOption(setOption("change a setting of the search; may be repeated"))
    .addOption(threadsOption())
    .addOption(backendOption())
    .addOption(new Option("--precision <name>", "of the matrix products (default: int8)").choices(["int8", "fp32"]))
    .action(parse);
}

async function parse(files: string[], options: Options): Promise<void> {
  const { model, backend, precision, order, projective, confidence, keep, set, threads, output } = options;
  if (output !== undefined && output !== "-") {
    if (isSameFile(output, model)) throw new UsageError("BAD_OPTION", `${output} is the model. Give -o another name.`);
    checkWritable(output);
  }
  // Sentences that wait for a worker reach the old generation, which V8 would let grow fourfold between collections.
  setFlagsFromString("--heap-growing-percent=20");
  const input = inputSentences(files, options);
  const parser = await loadShowingProgress(model, { backend, precision });
  try {
    const source = keep?.includes("deps") ? input : warningOfGraphs(input);
    const parsed = parser.parseStream(source, { order, projective, confidence, keep, set, threads });
    const { inputTags } = parser.info.model;
    await writeSentences(
      countingUncertified(inputTags?.length ? countingUnknownTags(parsed, inputTags) : parsed),
      options,
    );
  } finally {
    await parser.close();
  }
}

async function loadShowingProgress(model: string, options: LoadOptions): Promise<Parser> {
  const { loadParser } = await import("../entries/index.ts");
  const display = (await import("./progress.ts")).createProgressDisplay();
  return loadParser(model, { ...options, onProgress: display.update }).finally(display.close);
}

async function* warningOfGraphs(sentences: AsyncIterable<Sentence>): AsyncIterable<Sentence> {
  let warned = false;
  for await (const sentence of sentences) {
    if (!warned && (sentence.emptyNodes.length > 0 || sentence.words.some(({ deps }) => deps !== null))) {
      warn("DEPS and empty nodes would contradict the new trees, and are left out. --keep deps keeps them.");
      warned = true;
    }
    yield sentence;
  }
}

/** Predicted tags are always known, so these are kept ones, most likely from another tag set. */
async function* countingUnknownTags(sentences: AsyncIterable<Sentence>, known: string[]): AsyncIterable<Sentence> {
  let [unknown, first] = [0, ""];
  for await (const sentence of sentences) {
    for (const { upos } of sentence.words) if (upos !== null && !known.includes(upos) && unknown++ === 0) first = upos;
    yield sentence;
  }
  if (unknown === 0) return;
  const problem = `The model never saw the tags of ${count(unknown, "word")}, such as ${first}, and parses worse for it.`;
  warn(`${problem} Give tags like ${known.slice(0, 3).join(", ")} in column 4, or leave out --keep upos.`);
}

async function* countingUncertified(sentences: AsyncIterable<Sentence>): AsyncIterable<Sentence> {
  let uncertified = 0;
  for await (const sentence of sentences) {
    if (sentence.certified === false) uncertified++;
    yield sentence;
  }
  if (uncertified > 0) warn(`${count(uncertified, "tree")} could not be proven best: see "# parse_certified = no".`);
}
