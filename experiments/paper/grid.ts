// Every run that can be asked for, as options of `rootward train`.
import { SYSTEMS, TREEBANKS, type Treebank } from "./published.ts";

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

const SEEDS = [1, 2, 3];
const compactSystems = (order: number): string[] => SEEDS.map((seed) => `compact-order${order}-seed${seed}`);
const withSeeds = (system: string): string[] => SEEDS.map((seed) => (seed === 1 ? system : `${system}-seed${seed}`));

/** The systems of the first order and of the second that are set against each other, one for each seed. */
export const RIVALS = {
  "`biaffine`": [["hinge"], ["second"]],
  "`biaffine` and BERT": [withSeeds("bert-hinge"), withSeeds("bert-second")],
  "`compact`": [compactSystems(1), compactSystems(2)],
};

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

/** The same run with each of the other seeds. */
const reseeded = (run: Run): Run[] =>
  withSeeds(run.name)
    .map((name, at) => ({ ...run, name, options: [...run.options, "--seed", `${SEEDS[at]}`], varies: run.name }))
    .slice(1);

function runsOn(treebank: Treebank): Run[] {
  const { code } = treebank;
  const batches = batchesFor(treebank);
  const named = (system: string): string => `${code}/${system}`;
  const run = (system: string, options: string[], rest: Partial<Run> = {}): Run => ({
    name: named(system),
    treebank: code,
    options: [...options, ...set({ "segmenter.enabled": false, "lemmatizer.enabled": false })],
    readsVectors: true,
    ...rest,
  });
  const schedule = { schedule: "linear", decayShare: 0.4, averaging: 0.99, evaluateEvery: batches / 10 };
  const shortened = (maxBatches = batches): string[] => [
    ...["--preset", "biaffine"],
    ...set({ maxBatches, ...schedule, products: "int8" }),
  ];
  const passes = (batches * 1000) / treebank.words;
  const hastened = [...set({ "optimizer.rate": 0.002 }), ...(passes < FEW_PASSES ? LIGHTER : [])];
  const paper = [...shortened(), ...hastened];
  // With the paper's 800 words, equally many batches would show the second order a fifth less than the first.
  const second = ["--order", "2", ...set({ "batch.words": 1000, "ad3.stepSize": 0.5 })];
  const bert = `google-bert/bert-base-${/^(zh|ja)_/.test(code) ? "chinese" : "multilingual-cased"}`;
  const three = (prefix: string, encoder: string[], pruner = `${prefix}marginal`): Run[] => [
    run(`${prefix}marginal`, [...paper, ...encoder]),
    run(`${prefix}hinge`, [...paper, ...encoder, "--loss", "hinge"]),
    run(`${prefix}second`, [...paper, ...encoder, ...second], { pruner: named(pruner) }),
  ];
  const variant = (system: string, original: string, options: string[]): Run =>
    run(system, options, { varies: named(original) });
  const withBert = three("bert-", ["--transformer", bert]);
  const bertHinge = ["--transformer", bert, "--loss", "hinge"];
  const compact = set({ maxBatches: batches / 2 });
  const fineTuned = ["--transformer", "FacebookAI/xlm-roberta-base", "--fine-tune"];
  return [
    ...three("", [], code === "en_ewt" ? "short-marginal" : "marginal"),
    ...withBert,
    ...withBert.slice(1).flatMap(reseeded),
    run("short-marginal", [...shortened(1200), ...hastened]),
    variant("long-bert-hinge", "bert-hinge", [...shortened(2 * batches), ...hastened, ...bertHinge]),
    variant("paper-rate", "bert-marginal", [...shortened(), "--transformer", bert]),
    variant("paper-dropout", "hinge", [...shortened(), "--loss", "hinge"]),
    run("no-tagging", [...paper, ...set({ "tagger.enabled": false })]),
    ...SEEDS.flatMap((seed, at) =>
      [1, 2].map((order) => run(compactSystems(order)[at], [...compact, "--order", `${order}`, "--seed", `${seed}`])),
    ),
    run("best", [...fineTuned, ...set({ maxBatches: Math.round(batches / 5) }), ...BEST], { readsVectors: false }),
  ];
}

export const RUNS: Run[] = TREEBANKS.flatMap(runsOn);

/** The systems that the results page has a place for even before they are run. */
export const PLANNED: Record<string, readonly string[]> = {
  en_ewt: ["marginal", "hinge", "second", "best"],
  hu_szeged: [...SYSTEMS, "no-tagging", "best"],
  ko_gsd: ["best"],
  pt_bosque: ["best"],
  tr_imst: [...compactSystems(1), ...compactSystems(2), "best"],
};
