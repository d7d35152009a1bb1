// Makes the files of models/large/. Stop it at any time: the same command goes on from where it was.
// Usage: node --import tsx experiments/large/recipe.ts DATA WORK [CODE...]
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { LARGE_MODELS } from "../../src/node/languages/ready-models.ts";
import { modelWritten } from "../languages/files.ts";
import { lexiconsFor } from "../languages/lexicons.ts";
import { make } from "../languages/make.ts";
import { ENGLISH, LANGUAGES } from "./languages.ts";
import { pack } from "./pack.ts";
import { treebanksOf } from "./treebanks.ts";

const [data, work, ...codes] = process.argv.slice(2);
if (!work) throw new Error("Give the folder of the data, and one to work in.");
mkdirSync(work, { recursive: true });

const pathOf = (name: string): string => join(work, `${name}.safetensors`);

/** The runs make only networks. A segmenter and a lemmatizer belong to one language, and take minutes to learn. */
const NETWORK = {
  "segmenter.enabled": false,
  "lemmatizer.enabled": false,
  licence: "CC BY-SA 4.0",
  // A long run wants lower rates and more regularisation than the preset's, which suit a few thousand small batches.
  optimizer: { rate: 1.5e-3, weightDecay: 0.05 },
  dropout: 0.25,
};

await make(pathOf("shared"), () => ({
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

await make(pathOf("english"), () => ({
  preset: "accurate",
  transformer: "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b",
  treebanks: treebanksOf(data, "en", ENGLISH, Infinity),
  maxBatches: 3500,
  set: { ...NETWORK, "batch.words": 2000, transformer: { rank: 16, rate: 8e-4 }, evaluateEvery: 700 },
}));

/** This many words of a dev set are enough to calibrate the confidences. */
const CALIBRATED_WORDS = 4000;

for (const [code, language] of Object.entries({ ...LANGUAGES, en: ENGLISH })) {
  if (codes.length > 0 && !codes.includes(code)) continue;
  await make(pathOf(code), () => ({
    init: pathOf(code === "en" ? "english" : "shared"),
    treebanks: treebanksOf(data, code, language, CALIBRATED_WORDS),
    lexicon: lexiconsFor(code, data, work),
    abbreviations: modelWritten("abbreviations", `${code}.txt`)[0],
    set: {
      refit: true,
      storage: "int8",
      "lemmatizer.enabled": true,
      segmenter: { enabled: true, size: 32, maxCues: 6000 },
      "treebanks.shareTokens": language.sharesTokens,
    },
  }));
}

if (codes.length === 0) await pack(new Map(LARGE_MODELS.map((model) => [model, pathOf(model.code)])));
