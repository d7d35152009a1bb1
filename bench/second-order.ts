// What order 2 costs and gains over order 1, on one thread, and how far its pruner and confidences can be trusted.
import type { Sentence } from "../src/document/sentence.ts";
import { evaluate } from "../src/entries/evaluate.ts";
import { loadParser, type ParseOptions } from "../src/entries/index.ts";
import { parameterSpecsOf } from "../src/models/families.ts";
import { unannotated } from "../src/models/network.ts";
import { Precision } from "../src/nn/kernels.ts";
import { loadParameters } from "../src/nn/parameters.ts";
import { loadKernels } from "../src/node/kernels.ts";
import { openByteSource } from "../src/node/read-files.ts";
import { exampleOf } from "../src/pipeline/examples.ts";
import { readModel } from "../src/pipeline/model-file.ts";
import { parsingTasks } from "../src/pipeline/predictor.ts";
import { type DevScores, scoreDev } from "../src/train/run/dev-scores.ts";
import { calibrationErrors } from "./calibration.ts";
import { percent, printMachine, printTable, readArguments } from "./command.ts";
import { median, ratio, takeTurns } from "./rounds.ts";
import { inSlices } from "./slices.ts";
import { readAll } from "./treebank.ts";

const { operands, options } = readArguments(["MODEL", "GOLD.conllu"], { rounds: 10, sentences: 5000 });
const gold = (await readAll(operands[1])).slice(0, options.sentences);
const parser = await loadParser(operands[0]);

const VARIANTS: Record<string, ParseOptions> = {
  "Order 1": { order: 1 },
  "Order 2": { order: 2 },
  "Order 2, no branch and bound": { order: 2, set: { "ad3.maxBranches": 0 } },
  "Order 2, no part scores": { order: 2, set: { siblings: false, grandparents: false } },
};

const universal = (deprel: string | null): string | undefined => deprel?.split(":")[0];

function wholeSentences(parsed: readonly Sentence[], labelled: boolean): string {
  const right = parsed.filter(({ words }, sentence) =>
    gold[sentence].words.every(
      ({ head, deprel }, word) =>
        head === words[word].head && (!labelled || universal(deprel) === universal(words[word].deprel)),
    ),
  );
  return percent(right.length, gold.length);
}

async function compareOrders(): Promise<void> {
  const runs = Object.entries(VARIANTS).map(([name, variant]) => ({
    name,
    ...inSlices(gold, options.rounds, (slice) => parser.annotate(slice, variant)),
  }));
  const speeds = await takeTurns(Object.fromEntries(runs.map(({ name, side }) => [name, side])), options.rounds);
  printTable(
    [`${gold.length} sentences`, "UAS", "LAS", "whole", "whole, labelled", "certified", "words/s", "time ÷ order 1's"],
    runs.map(({ name, parsed }) => {
      const { UAS, LAS } = evaluate(gold, parsed).metrics;
      const certified = percent(parsed.filter((sentence) => sentence.certified).length, gold.length);
      return [
        name,
        UAS.f1.toFixed(2),
        LAS.f1.toFixed(2),
        wholeSentences(parsed, false),
        wholeSentences(parsed, true),
        VARIANTS[name].order === 2 ? certified : "",
        median(speeds[name]),
        ratio(speeds["Order 1"], speeds[name]),
      ];
    }),
  );
}

/** The public API does not show the candidate arcs, so this asks the network itself. */
function scorePruner(): DevScores {
  const [source, kernels] = [openByteSource(operands[0]), loadKernels("auto")];
  const { definition, floats } = readModel(source);
  const values = loadParameters(kernels, parameterSpecsOf(definition), floats, Precision.int8);
  source.close();
  const examples = gold.map((sentence) => exampleOf(sentence, ["head", "deprel"]));
  const input = {
    examples: examples.map((example) => unannotated(example)),
    options: { order: 2 as const, projective: false, confidence: false, settings: definition.settings },
  };
  return scoreDev(examples, parsingTasks(kernels, { definition, values }).predict(input));
}

printMachine();
await compareOrders();
const { PrunerRecall, HeadsPerWord } = scorePruner();
console.log(`\nThe pruner keeps ${PrunerRecall}% of the gold arcs, with ${HeadsPerWord} heads a word.`);
printTable(
  ["Expected calibration error", "head", "label, given the head", "both"],
  ([1, 2] as const).map((order) => {
    const { head, deprel, joint } = calibrationErrors(gold, parser.annotate(gold, { order, confidence: true }));
    return [`Order ${order}`, ...[head, deprel, joint].map((error) => error.toFixed(4))];
  }),
);
