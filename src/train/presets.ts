import type { SettingValues } from "../document/settings.ts";

export interface Preset {
  family: string;
  /** These are the values in which the preset differs from the defaults. */
  values: SettingValues;
  /** The transformer that the preset reads unless it is given another. */
  checkpoint?: string;
  /** These further values are for a second-order model. */
  secondOrder?: SettingValues;
  /** These are for a model with a transformer, and `fineTune` for one that trains it too. */
  transformer?: SettingValues;
  fineTune?: SettingValues;
}

/** A full rate at the start would undo a transformer's pre-training, and each of its checkpoints takes gigabytes. */
const FINE_TUNING = { warmupBatches: 100, checkpointMinutes: 15 };

/** A run that starts from a trained model is short and gentle, so that a few sentences do not undo what it knows. */
export const ADAPTING: Record<string, SettingValues> = {
  biaffine: {
    maxEpochs: 15,
    "words.minCount": 2,
    "characters.minCount": 2,
    "batch.words": 400,
    "optimizer.rate": 5e-4,
    warmupBatches: 10,
    dropout: 0.25,
    averaging: 0.95,
    blend: 0.5,
  },
  convolutional: { maxEpochs: 5, "optimizer.rate": 0.003 },
};

/** Adapters that a run starts from are changed as gently as the rest of the model. */
export const ADAPTING_ADAPTERS = { "transformer.rate": 2.5e-4, checkpointMinutes: 10 };

/** A student is small enough for a browser. It reads so many trees that it needs little dropout, and few of its own words. */
export const STUDENT = {
  order: 2,
  defaultOrder: 1,
  words: { size: 24, minCount: 20, dropout: 0.1 },
  vectors: { size: 48, dropout: 0.08 },
  vectorLimit: 40_000,
  characters: { embeddingSize: 32, hiddenSize: 256, size: 128, minCount: 5, dropout: 0.1 },
  encoder: { size: 96, sharedLayers: 2, parserLayers: 1, recurrentDropout: 0 },
  "arcs.size": 127,
  "labels.size": 31,
  "parts.size": 48,
  "pruner.threshold": 0.02,
  decoder: "best",
  segmenter: { size: 32, maxCues: 6000, batches: 3000 },
  wordDropout: 0.02,
  dropout: 0.15,
  recase: 0.03,
  unpunctuate: 0.03,
  length: 1.2,
  "batch.words": 1000,
  "optimizer.weightDecay": 0.06,
  silver: { goldShare: 0.15, closingShare: 0, maxWords: 2_000_000 },
  evaluateEvery: 1000,
  storage: "int8",
};

export const PRESETS = {
  /** Sized and scheduled for a CPU. */
  compact: { family: "biaffine", values: {}, fineTune: FINE_TUNING },

  /** Low-rank adapters over a frozen transformer, which leave little for the layers above them to do. */
  accurate: {
    family: "biaffine",
    checkpoint: "FacebookAI/xlm-roberta-base",
    values: {
      order: 2,
      transformer: { rank: 32, rate: 1e-3, pooling: "mean" },
      "words.size": 0,
      characters: { embeddingSize: 32, hiddenSize: 128, size: 64 },
      wordDropout: 0.05,
      dropout: 0.2,
      encoder: { sharedLayers: 1, parserLayers: 0 },
      "tagger.hiddenSize": 128,
      "labels.size": 64,
      length: 0.25,
      "batch.words": 700,
      "optimizer.rate": 2e-3,
      "optimizer.weightDecay": 0.01,
      recase: 0.06,
      unpunctuate: 0.05,
      checkpointMinutes: 10,
    },
    fineTune: { ...FINE_TUNING, transformer: { rank: 0, rate: 3e-5 } },
  },

  /** Fonseca & Martins (2020). */
  biaffine: {
    family: "biaffine",
    values: {
      words: { size: 75, minCount: 7, besideVectors: false, deviation: 1, dropout: 0 },
      vectors: { size: 125, dropout: 0 },
      characters: {
        encoder: "lstm",
        embeddingSize: 250,
        hiddenSize: 400,
        size: 125,
        limit: 256,
        minCount: 1,
        dropout: 0.5,
      },
      wordDropout: 0.33,
      dropout: 0.5,
      dropoutMask: "element",
      encoder: {
        size: 400,
        sharedLayers: 2,
        taggerLayers: 1,
        parserLayers: 1,
        highway: true,
        residual: false,
        recurrentDropout: 0,
      },
      tagger: { factored: false, hiddenSize: 0, weight: 1 },
      lemmatizer: { enabled: false },
      arcs: { size: 400, offsets: false, linearization: true, distance: true },
      labels: { size: 400, joint: true },
      rules: false,
      parts: { size: 200 },
      pruner: { maxHeads: 10, threshold: 1e-6, trainingThreshold: 1e-6 },
      ad3: { maxIterations: 500, trainingIterations: 500, stepSize: 0.05 },
      maxBatches: 100_000,
      batch: { words: 1000, mixing: 0, meanOver: "sentences" },
      optimizer: { rate: 1e-3, beta1: 0.9, beta2: 0.99, epsilon: 1e-6, weightDecay: 0, clip: 1 },
      schedule: "constant",
      warmupBatches: 0,
      averaging: 0,
      evaluateEvery: 200,
      patience: 50,
      products: "auto",
    },
    secondOrder: { loss: "hinge", "batch.words": 800, "optimizer.rate": 5e-4 },
    transformer: {
      wordDropout: 0.2,
      "optimizer.rate": 5e-4,
      pruner: { threshold: 1e-8, trainingThreshold: 1e-8 },
      "batch.unit": "subwords",
    },
    fineTune: FINE_TUNING,
  },

  /** Fonseca & Aluísio (2015). */
  convolutional: {
    family: "convolutional",
    values: {
      maxEpochs: 15,
      "batch.mixing": null,
      optimizer: { name: "sgd", rate: 0.01 },
      schedule: "harmonic",
      warmupBatches: 0,
      averaging: 0,
      evaluateEvery: null,
      rollback: true,
      products: "fp32",
    },
  },
} satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
