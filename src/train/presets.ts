import type { SettingValues } from "../document/settings.ts";

export interface Preset {
  family: string;
  /** These are the values in which the preset differs from the defaults. */
  values: SettingValues;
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

export const PRESETS = {
  /** Sized and scheduled for a CPU. */
  compact: { family: "biaffine", values: {}, fineTune: FINE_TUNING },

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
