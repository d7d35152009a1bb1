import { type Command, InvalidArgumentError, Option } from "commander";
import { UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import type { TrainingOptions, TreebankOptions } from "../entries/train.ts";
import { encodingNamed } from "../node/encodings.ts";
import { backendOption, numberOf, orderOption, setOption, threadsOption } from "./options.ts";
import { print } from "./terminal.ts";

type Options = TrainingOptions & { printConfig?: boolean };

/** The presets are listed here so that the other commands need not load the trainer. */
const PRESETS = Object.keys({ compact: 0, accurate: 0, biaffine: 0, convolutional: 0 } satisfies Record<
  NonNullable<TrainingOptions["preset"]>,
  0
>);

/** By custom, a process that a signal ended exits with 128 plus the signal's number. */
const EXIT_STATUS_OF = { SIGINT: 130, SIGTERM: 143 };

const takesFiles = (key: string): key is "train" | "dev" | "entities" | "devEntities" =>
  ["train", "dev", "entities", "devEntities"].includes(key);

/** Each `name=` begins a treebank, to which the items after it belong. */
function withTreebankItem(item: string, treebanks: TreebankOptions[] = []): TreebankOptions[] {
  const [, key = "train", value = item] =
    /^(name|dev|entities|devEntities|language|weight|silver)=(.*)$/s.exec(item) ?? [];
  if (key === "name") return [...treebanks, { name: value, train: [] }];
  const last = treebanks.at(-1);
  if (!last) throw new InvalidArgumentError("Begin each treebank with name=NAME.");
  if (key === "silver" && !/^(?:true|false)$/.test(value)) throw new InvalidArgumentError("Give silver=true.");
  const read = key === "weight" ? numberOf(value) : key === "silver" ? value === "true" : value;
  return treebanks.with(-1, {
    ...last,
    [key]: takesFiles(key) ? [last[key] ?? [], read].flat() : read,
  });
}

export function addTrainCommand(program: Command): void {
  program
    .command("train")
    .description("train a model on a treebank, or on text that a teacher labels")
    .option("--train <files...>", "the files of the treebank that the model follows")
    .option(
      "--dev <file>",
      "the trees to choose the best weights on (default: hold some out)",
      (file: string, files: string[] = []) => [...files, file],
    )
    .option(
      "--treebanks <items...>",
      "treebanks to tell apart: for each, name=NAME and its files, and any of dev=FILE, entities=FILE, devEntities=FILE, language=CODE, weight=N, silver=true",
      withTreebankItem,
    )
    .option("--silver <files...>", "trees that another model made, to learn from as well")
    .option("--entities <files...>", "named entities to learn, as IOB2: a word and its tag on each line")
    .option("--dev-entities <files...>", "named entities to score the model on, as IOB2")
    .option("--text <files...>", "plain text in the same language, to learn words and abbreviations from")
    .option("--lexicon <files...>", "a table of forms, UPOS and lemmas in TSV or CSV, for words that the trees lack")
    .option("--abbreviations <file>", "abbreviations that the text may be too small to show, one to a line")
    .option("--init <model>", "adapt this model, a language such as de or a file, instead of starting afresh")
    .option("--teacher <model>", "make a small model from this one's trees of --text: a language such as da, or a file")
    .option(
      "--large",
      "take the large model of the language in --init or --teacher, or else adapt the network that they share",
    )
    .option("--out <file>", "the model to write, such as model.safetensors (required)")
    .option("--encoding <name>", "encoding of the treebank, text and lexicon, if not UTF-8", encodingNamed)
    .addOption(new Option("--preset <name>", "the settings to start from (default: compact)").choices(PRESETS))
    .option("--config <file>", "a JSON file of settings")
    .addOption(setOption("change a setting; may be repeated"))
    .option("--print-config", "print the settings as JSON instead of training")
    .addOption(new Option("--loss <name>", "the loss on trees").choices(["marginal", "hinge"]))
    .addOption(orderOption("2 also scores siblings and grandparents (default: 1)"))
    .option("--pruner <model>", "a first-order model to prune with, instead of training one first")
    .option("--vectors <file>", "pre-trained word vectors: word2vec, fastText or GloVe")
    .option("--transformer <name|dir>", "a BERT, RoBERTa or XLM-R checkpoint, on the Hugging Face hub or in a folder")
    .option("--fine-tune", "train the transformer too, and keep it in the model file")
    .option("--max-batches <n>", "stop after this many batches", numberOf)
    .option("--max-minutes <n>", "stop after this many minutes", numberOf)
    .option("--seed <n>", "the seed of every random choice (default: 1)", numberOf)
    .option("--resume", "continue from the checkpoint beside --out, if there is one")
    .addOption(threadsOption())
    .addOption(backendOption())
    .action(({ printConfig, ...options }: Options) => (printConfig ? printSettings(options) : runTraining(options)));
}

async function printSettings(options: TrainingOptions): Promise<void> {
  const { trainingSettings } = await import("../entries/train.ts");
  print(`${JSON.stringify(await trainingSettings(options), null, 2)}\n`);
}

async function runTraining(options: TrainingOptions): Promise<void> {
  const missing = !(options.train ?? options.treebanks ?? options.teacher)
    ? "--train"
    : options.out === undefined && "--out";
  if (missing) throw new UsageError("BAD_OPTION", `${missing} is required. Add --help to see the usage.`);
  const empty = options.treebanks?.find(({ train }) => train.length === 0);
  if (empty) throw new UsageError("BAD_OPTION", `--treebanks has no file after name=${empty.name}.`);
  const { train } = await import("../entries/train.ts");
  const { createProgressDisplay, duration, formatScores } = await import("./progress.ts");
  const display = createProgressDisplay();
  const stop = new AbortController();
  let batches = 0;
  function interrupt(signal: keyof typeof EXIT_STATUS_OF): void {
    // Before the first batch there is nothing to save, and a second signal means "now".
    if (batches === 0 || stop.signal.aborted) process.exit(EXIT_STATUS_OF[signal]);
    process.exitCode = EXIT_STATUS_OF[signal];
    stop.abort();
  }
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);

  try {
    const result = await train(options, {
      onProgress(progress) {
        if (progress.stage !== "download" && progress.stage !== "labelling") batches++;
        display.update(progress);
      },
      onNotice: display.say,
      signal: stop.signal,
    });
    process.exitCode = 0;
    const early = result.stoppedBy === "patience" ? ", when the dev score had stopped rising" : "";
    if (result.batches > 0)
      display.say(
        `Stopped after ${count(result.batches, "batch", "batches")} and ${duration(result.seconds)}${early}.`,
      );
    display.say(`Saved ${options.out} with the weights of batch ${result.bestBatch}: dev ${formatScores(result.dev)}.`);
    for (const [file, scores] of Object.entries(result.otherDev ?? {}))
      display.say(`On ${file}: ${formatScores(scores)}.`);
  } catch (error) {
    if (error !== stop.signal.reason) throw error;
    display.say("Stopped, with a checkpoint saved. Repeat the command with --resume to continue.");
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    display.close();
  }
}
