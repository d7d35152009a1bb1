// Every run that can be asked for, as options of `rootward train`.
import { TREEBANKS, type Treebank } from "./published.ts";

export interface Run {
  /** TREEBANK/SYSTEM */
  name: string;
  treebank: string;
  options: string[];
  readsVectors: boolean;
  /** The run whose model prunes for this one. */
  pruner?: string;
  /** The run of Table 1 that this one varies, and so whose published score it is set against. */
  varies?: string;
}

export const SEEDS = [1, 2, 3];

const set = (settings: Record<string, string | number | boolean>): string[] =>
  Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]);

/** 3,000 for Hungarian and 8,000 for English, and by the same power of the size for the others. */
const batchesFor = ({ words }: Treebank): number => 500 * Math.round(6 * (words / 20_200) ** 0.424);

/** The paper's dropout is for hundreds of passes over the data. With fewer than this, it leaves the network underfit. */
const FEW_PASSES = 60;
const LIGHTER = set({ dropout: 0.33, "characters.dropout": 0.33, wordDropout: 0.1, "optimizer.weightDecay": 0.1 });

const BEST = set({
  "encoder.sharedLayers": 1,
  "encoder.parserLayers": 0,
  "arcs.size": 384,
  "labels.size": 128,
  "words.size": 0,
  dropout: 0.2,
  wordDropout: 0.05,
  "batch.words": 700,
  "optimizer.rate": 0.0015,
  "optimizer.weightDecay": 0.01,
  "transformer.rate": 0.00008,
  averaging: 0,
});

function runsOn(treebank: Treebank): Run[] {
  const { code } = treebank;
  const batches = batchesFor(treebank);
  const run = (system: string, options: string[], readsVectors: boolean, pruner?: string): Run => ({
    name: `${code}/${system}`,
    treebank: code,
    options: [...options, ...set({ "segmenter.enabled": false, "lemmatizer.enabled": false })],
    readsVectors,
    pruner: pruner && `${code}/${pruner}`,
  });
  const schedule = { schedule: "linear", decayShare: 0.4, averaging: 0.99, evaluateEvery: batches / 10 };
  const shortened = (limit = batches): string[] => [
    ...["--preset", "biaffine", "--max-batches", String(limit)],
    ...set({ ...schedule, products: "int8" }),
  ];
  const passes = (batches * 1000) / treebank.words;
  const hastened = [...set({ "optimizer.rate": 0.002 }), ...(passes < FEW_PASSES ? LIGHTER : [])];
  const paper = [...shortened(), ...hastened];
  // With the paper's 800 words, equally many batches would show the second order a fifth less than the first.
  const second = ["--order", "2", ...set({ "batch.words": 1000, "ad3.stepSize": 0.5 })];
  const bert = `google-bert/bert-base-${/^(zh|ja)_/.test(code) ? "chinese" : "multilingual-cased"}`;
  const three = (prefix: string, encoder: string[], pruner = `${prefix}marginal`): Run[] => [
    run(`${prefix}marginal`, [...paper, ...encoder], true),
    run(`${prefix}hinge`, [...paper, ...encoder, "--loss", "hinge"], true),
    run(`${prefix}second`, [...paper, ...encoder, ...second], true, pruner),
  ];
  const variant = (system: string, original: string, options: string[]): Run => ({
    ...run(system, options, true),
    varies: `${code}/${original}`,
  });
  const bertHinge = ["--transformer", bert, "--loss", "hinge"];
  const compact = ["--max-batches", String(batches / 2)];
  const fineTuned = ["--transformer", "FacebookAI/xlm-roberta-base", "--fine-tune"];
  return [
    ...three("", [], code === "en_ewt" ? "short-marginal" : "marginal"),
    ...three("bert-", ["--transformer", bert]),
    run("short-marginal", [...shortened(1200), ...hastened], true),
    variant("long-bert-hinge", "bert-hinge", [...shortened(2 * batches), ...hastened, ...bertHinge]),
    ...SEEDS.slice(1).map((seed) =>
      variant(`bert-hinge-seed${seed}`, "bert-hinge", [...paper, ...bertHinge, "--seed", `${seed}`]),
    ),
    variant("paper-rate", "bert-marginal", [...shortened(), "--transformer", bert]),
    variant("paper-dropout", "hinge", [...shortened(), "--loss", "hinge"]),
    run("no-tagging", [...paper, ...set({ "tagger.enabled": false })], true),
    ...SEEDS.flatMap((seed) =>
      [1, 2].map((order) =>
        run(`compact-order${order}-seed${seed}`, [...compact, "--order", `${order}`, "--seed", `${seed}`], true),
      ),
    ),
    run("best", [...fineTuned, "--max-batches", String(Math.round(batches / 5)), ...BEST], false),
  ];
}

export const RUNS: Run[] = TREEBANKS.flatMap(runsOn);

/** The part of the grid that the results page is meant to have. */
export const PLANNED =
  /^hu_szeged\/(?!compact|paper-dropout|short)|^en_ewt\/(marginal|hinge|second)|^tr_imst\/compact|^(en_ewt|ko_gsd|pt_bosque|tr_imst)\/best/;
