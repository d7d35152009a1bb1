// Makes the files of models/large/. Stop it at any time: the same command goes on from where it was.
// Usage: node --import tsx experiments/large/recipe.ts DATA WORK [CODE...]
// The command `tsx` would kill the run on Ctrl-C, before it has saved its checkpoint.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type TrainingOptions, train } from "../../src/entries/train.ts";
import { LARGE_MODELS, SMALL_MODELS } from "../../src/node/languages/ready-models.ts";
import { packagePath } from "../../src/node/package.ts";
import { ENGLISH, LANGUAGES } from "./languages.ts";
import { pack } from "./pack.ts";
import { treebanksOf } from "./treebanks.ts";

const [data, work, ...codes] = process.argv.slice(2);
if (!work) throw new Error("Give the folder of the data, and one to work in.");
mkdirSync(work, { recursive: true });

const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());

const pathOf = (name: string): string => join(work, `${name}.safetensors`);

/** A model that exists is finished. Otherwise its run begins, or goes on from its checkpoint. */
async function make(name: string, optionsOf: () => Omit<TrainingOptions, "out">): Promise<void> {
  const out = pathOf(name);
  if (existsSync(out)) return;
  const result = await train(
    { ...optionsOf(), out, resume: true },
    {
      signal: stop.signal,
      onNotice: console.error,
      onProgress: (progress) =>
        progress.stage !== "download" && progress.batches % 50 === 0 && console.error(JSON.stringify(progress)),
    },
  );
  console.log(name, JSON.stringify(result));
}

/** The runs make only networks. A segmenter and a lemmatizer belong to one language, and take minutes to learn. */
const NETWORK = {
  "segmenter.enabled": false,
  "lemmatizer.enabled": false,
  licence: "CC BY-SA 4.0",
  // A long run wants lower rates and more regularisation than the preset's, which suit a few thousand small batches.
  optimizer: { rate: 1.5e-3, weightDecay: 0.05 },
  dropout: 0.25,
};

await make("shared", () => ({
  preset: "accurate",
  transformer: "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
  treebanks: Object.entries(LANGUAGES).flatMap(([code, language]) => treebanksOf(data, code, language, 1200)),
  maxBatches: 14_783,
  set: {
    ...NETWORK,
    "batch.words": 4000,
    treebanks: { temperature: 1.7, chooseOnAll: true },
    "transformer.rate": 6e-4,
    warmupBatches: 300,
    evaluateEvery: 2500,
  },
}));

await make("english", () => ({
  preset: "accurate",
  transformer: "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b",
  treebanks: treebanksOf(data, "en", ENGLISH, Infinity),
  maxBatches: 3500,
  set: { ...NETWORK, "batch.words": 2000, transformer: { rank: 16, rate: 8e-4 }, evaluateEvery: 700 },
}));

/** This many words of a dev set are enough to calibrate the confidences. */
const CALIBRATED_WORDS = 4000;
const ifThere = (path: string): string | undefined => (existsSync(path) ? path : undefined);

for (const [code, language] of Object.entries({ ...LANGUAGES, en: ENGLISH })) {
  if (codes.length > 0 && !codes.includes(code)) continue;
  // A language with a small model takes the segmenter and the lemmatizer from that when it is packed. Of the brief
  // segmenter that it gets here, only the chooser of breaks is kept.
  const hasSmall = SMALL_MODELS.some((model) => model.code === code);
  await make(code, () => ({
    init: pathOf(code === "en" ? "english" : "shared"),
    treebanks: treebanksOf(data, code, language, CALIBRATED_WORDS),
    ...(!hasSmall && {
      lexicon: ifThere(join(data, "lexicons", `${code}.tsv.gz`)),
      abbreviations: ifThere(packagePath("experiments", "languages", "abbreviations", `${code}.txt`)),
    }),
    set: {
      refit: true,
      storage: "int8",
      "lemmatizer.enabled": true,
      segmenter: { enabled: true, size: 32, maxFeatures: 6000, batches: hasSmall ? 30 : null },
      "treebanks.shareTokens": language.sharesTokens,
    },
  }));
}

if (codes.length === 0) await pack(new Map(LARGE_MODELS.map((model) => [model, pathOf(model.code)])));
