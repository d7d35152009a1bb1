// Makes the files of models/large/. Stop it at any time: the same command goes on from where it was.
// Usage: node --import tsx experiments/large/recipe.ts DATA WORK
// The command `tsx` would kill the run on Ctrl-C, before it has saved its checkpoint.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { type TrainingOptions, train } from "../../src/entries/train.ts";
import { LARGE_MODELS, SMALL_MODELS } from "../../src/node/languages/ready-models.ts";
import { ENGLISH, LANGUAGES } from "./languages.ts";
import { pack } from "./pack.ts";
import { treebanksOf } from "./treebanks.ts";

const [data, work] = process.argv.slice(2);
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
const NETWORK_ONLY = { "segmenter.enabled": false, "lemmatizer.enabled": false, licence: "CC BY-SA 4.0" };

await make("shared", () => ({
  preset: "accurate",
  transformer: "FacebookAI/xlm-roberta-base@e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
  treebanks: Object.entries(LANGUAGES).flatMap(([code, language]) => treebanksOf(data, code, language, 1200)),
  maxBatches: 22_000,
  set: {
    ...NETWORK_ONLY,
    "batch.words": 1000,
    treebanks: { temperature: 1.7, chooseOnAll: true },
    // A long run wants lower rates than the preset's, which suit a few thousand batches.
    optimizer: { rate: 1.5e-3, weightDecay: 0.05 },
    "transformer.rate": 7e-4,
    warmupBatches: 300,
    evaluateEvery: 2000,
  },
}));

await make("english", () => ({
  preset: "accurate",
  transformer: "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b",
  treebanks: treebanksOf(data, "en", ENGLISH, Infinity),
  maxBatches: 6000,
  set: { ...NETWORK_ONLY, evaluateEvery: 1000 },
}));

/** This many words of a dev set are enough to calibrate the confidences. */
const CALIBRATED_WORDS = 5000;

for (const [code, language] of Object.entries({ ...LANGUAGES, en: ENGLISH })) {
  // A language with a small model takes the segmenter and the lemmatizer from that when it is packed.
  const hasSmall = SMALL_MODELS.some((model) => model.code === code);
  const lexicon = join(data, "lexicons", `${code}.tsv.gz`);
  await make(code, () => ({
    init: pathOf(code === "en" ? "english" : "shared"),
    treebanks: treebanksOf(data, code, language, CALIBRATED_WORDS),
    lexicon: !hasSmall && existsSync(lexicon) ? lexicon : undefined,
    set: {
      refit: true,
      storage: "int8",
      "lemmatizer.enabled": true,
      segmenter: { enabled: !hasSmall, size: 32, maxFeatures: 6000 },
      "treebanks.shareTokens": language.sharesTokens,
    },
  }));
}

await pack(new Map(LARGE_MODELS.map((model) => [model, pathOf(model.code)])));
