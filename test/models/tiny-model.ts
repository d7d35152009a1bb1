// Whole models, a few units wide. Every weight is random, since one that starts at zero would hide what lies below it.

import { flatten } from "../../src/document/settings.ts";
import { buildNetwork, FAMILIES, parameterSpecsOf } from "../../src/models/families.ts";
import { Arena } from "../../src/nn/arena.ts";
import { Precision } from "../../src/nn/kernels.ts";
import { elementsOf } from "../../src/nn/matrix.ts";
import { loadParameters, parametersFrom } from "../../src/nn/parameters.ts";
import { Random } from "../../src/nn/random.ts";
import { Tape } from "../../src/nn/tape.ts";
import { createTrainable, forTraining, packForTraining } from "../../src/nn/trainable.ts";
import { nodeTrainingHost } from "../../src/node/training-host.ts";
import { resolveSettings } from "../../src/train/options.ts";
import { referenceKernels } from "../nn/reference-kernels.ts";
import { TREEBANK, VECTOR_WORDS } from "./examples.ts";

/** No two sizes that could be mistaken for each other are equal. */
const SIZES = {
  words: { size: 2, minCount: 2 },
  vectors: { size: 3 },
  characters: { embeddingSize: 2, hiddenSize: 5, size: 3, width: 4, limit: 32, minCount: 2 },
  encoder: { size: 3 },
  arcs: { size: 5 },
  labels: { size: 4 },
  parts: { size: 5 },
};

/** The paper's model. */
export const PAPER = { preset: "biaffine", set: {} };

/** What `compact` does differently, as changes to the paper's model, so that tuning it leaves these tests as they are. */
export const COMPACT = {
  preset: "biaffine",
  set: {
    "characters.encoder": "convolution",
    "words.besideVectors": true,
    wordDropout: 0,
    dropoutMask: "sentence",
    encoder: { sharedLayers: 1, taggerLayers: 0, parserLayers: 2, highway: false, residual: true },
    "tagger.factored": true,
    arcs: { offsets: true, linearization: false, distance: false },
    "labels.joint": false,
    loss: "marginal",
  },
};

/** With nothing skipped, so that the gradient is exact. */
export const CONVOLUTIONAL = {
  preset: "convolutional",
  sizes: {
    words: { size: 3, minCount: 2 },
    tags: { size: 2 },
    distances: { size: 4, threshold: 2 },
    arcs: { filters: 5, hiddenSize: 7 },
    labels: { filters: 6, hiddenSize: 8 },
    tagger: { wordSize: 2, hiddenSize: 9, affixLength: 2 },
  },
  set: { skip: { probability: 1, gradient: 0, taggerLoss: 0 } },
};

/** Leaves word dropout as the only thing that training draws. */
export const NO_NOISE = {
  dropout: 0,
  "words.dropout": 0,
  "vectors.dropout": 0,
  "characters.dropout": 0,
  "encoder.recurrentDropout": 0,
  gumbel: false,
};

/** `vectors` adds pre-trained vectors; the other keys of `changes` are settings. */
export async function tinyDefinition(base, { vectors = false, ...changes } = {}) {
  const set = Object.fromEntries([base.sizes ?? SIZES, base.set, changes].flatMap((layer) => flatten(layer)));
  const { model: settings } = await resolveSettings(nodeTrainingHost, { preset: base.preset, set });
  const family = FAMILIES[settings.family];
  return {
    settings,
    ...family.collect(
      { examples: TREEBANK, gold: TREEBANK, treebanks: [], vectors: vectors ? { words: VECTOR_WORDS } : null },
      settings,
    ),
    vectors: vectors ? { words: VECTOR_WORDS, size: 4 } : undefined,
    pruner: family.needsPruner(settings) ? await tinyDefinition(COMPACT) : undefined,
  };
}

/** Rounded to fp32, so that every back end has exactly the same. */
export function randomWeights({ name, kind, rows, cols }, seed = 1) {
  const random = new Random(seed, name);
  const deviation = kind === "weights" ? 1.5 / Math.sqrt(cols) : 0.6;
  return Float32Array.from({ length: rows * cols }, () => deviation * random.normal());
}

export function tinyModel(definition, { kernels = referenceKernels, precision = Precision.fp32, seed = 1 } = {}) {
  const specs = parameterSpecsOf(definition);
  const loaded = loadParameters(kernels, specs, (spec) => randomWeights(spec, seed), precision);
  const parameters = specs
    .filter(({ initializer }) => initializer)
    .map((spec) => {
      const parameter = createTrainable(kernels, spec, { seed, threads: 1, precision, averaged: false });
      elementsOf(parameter.value).set(randomWeights(spec, seed));
      packForTraining(kernels, parameter);
      return parameter;
    });
  const trained = parameters.map((parameter) => [parameter.name, forTraining(parameter, 0)]);
  const [parsing, training] = [loaded, new Map([...loaded, ...trained])].map((own) => buildNetwork(definition, own));
  const arena = new Arena(kernels);
  const onTape = (work, random = null) => arena.scoped(() => work(new Tape(kernels, arena, random)));

  return {
    definition,
    parameters,
    /** For building one part of the network, on the same weights. */
    weights: parametersFrom(loaded),
    onTape,

    prepare(examples) {
      const prepared = onTape((tape) => parsing.prepare(tape, examples));
      return examples.map((example, index) => ({ ...example, prepared: prepared[index] }));
    },

    /** Draws the same masks and noise at every call. */
    loss: (examples, part?) => onTape((tape) => training.loss(tape, examples, part), new Random(seed)),

    differentiate(examples, random = new Random(seed)) {
      for (const { gradients } of parameters) kernels.fill(gradients[0], 0);
      return onTape((tape) => {
        const loss = training.loss(tape, examples);
        tape.backward();
        const gradients = parameters.map(({ name, gradients }) => [name, Array.from(elementsOf(gradients[0]))]);
        return { loss, gradients: Object.fromEntries(gradients) };
      }, random);
    },

    predict(examples, options = {}, hasFixedWeights = false) {
      const { settings } = definition;
      const defaults = { order: settings.order, projective: false, confidence: false, settings };
      return onTape((tape) =>
        parsing.predict(Object.assign(tape, { hasFixedWeights }), examples, { ...defaults, ...options }),
      );
    },
  };
}
