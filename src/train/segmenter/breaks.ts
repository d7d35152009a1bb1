// Trains the sentence network. It is small enough for one thread, and quick enough to need no checkpoint.

import { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { elementsOf } from "../../nn/matrix.ts";
import { applyAdam } from "../../nn/optimizers.ts";
import { declareParameters, type Parameters, parametersFrom, within } from "../../nn/parameters.ts";
import { Random } from "../../nn/random.ts";
import { Tape } from "../../nn/tape.ts";
import { createTrainable, forTraining, mergeGradients, packForTraining, startFrom } from "../../nn/trainable.ts";
import { type BreakNetwork, createBreakNetwork } from "../../text/segmenter/breaks.ts";
import { type FeatureExtractors, SEGMENTER_SCOPE, type SegmenterData } from "../../text/segmenter/segmenter.ts";
import { augmented, OF_SENTENCES } from "./augmentation.ts";
import { doubtfulPassages, madeUpPassages, realPassages } from "./passages.ts";
import type { SentenceRun, Surface } from "./surface.ts";

export const BATCH_TOKENS = 1500;
const ADAM = { beta1: 0.9, beta2: 0.98, epsilon: 1e-8, weightDecay: 0.05 };
const WARMUP_BATCHES = 20;
/** Made-up passages have more unmarked breaks than real text, so the run closes with few of them. */
const CLOSING_SHARE = 0.15;
/** The shares of real and made-up passages from the treebank, of those from other sentences, and of doubtful ones. */
const SHARES = {
  goldAlone: { early: [0.4, 0.6], closing: [0.9, 0.1] },
  withOthers: { early: [0.15, 0.07, 0.15, 0.5, 0.13], closing: [0.6, 0.05, 0.18, 0.05, 0.12] },
};

interface BreakLesson {
  gold: readonly Surface[];
  /** The sentences of silver trees and of plain text. */
  others: readonly Surface[];
  batches: number;
  rate: number;
  seed: number;
}

/**
 * Yields after each batch. A parameter starts with the leading values that `learnt` has for it, and otherwise at random.
 * At the end, `learnt` holds the trained values of all of them.
 */
export function* learnBreaks(
  kernels: Kernels,
  { settings, features }: SegmenterData,
  { featuresOf, words }: FeatureExtractors,
  { gold, others, batches, rate, seed }: BreakLesson,
  learnt: Map<string, Float32Array>,
): Iterable<void> {
  const options = { seed, threads: 1, precision: kernels.trainingPrecision, averaged: false, withMoments: true };
  const build = (own: Parameters): BreakNetwork =>
    createBreakNetwork(within(own, SEGMENTER_SCOPE), settings, features, featuresOf);
  const parameters = declareParameters(build).map((spec) => {
    const parameter = createTrainable(kernels, spec, options);
    startFrom(parameter, learnt.get(spec.name) ?? new Float32Array(0));
    return parameter;
  });
  const values = parametersFrom(new Map(parameters.map((parameter) => [parameter.name, forTraining(parameter, 0)])));
  const network = build(values);
  const [arena, random] = [new Arena(kernels), new Random(seed, "sentence breaks")];
  const sources = [gold, others].flatMap((own) => [realPassages(own, random), madeUpPassages(own, random)]);
  sources.push(doubtfulPassages(others, words, random));

  function nextPassage(isClosing: boolean): SentenceRun {
    const shares = SHARES[others.length > 0 ? "withOthers" : "goldAlone"][isClosing ? "closing" : "early"];
    let source = 0;
    for (let draw = random.uniform(); source + 1 < shares.length && draw >= shares[source]; ) draw -= shares[source++];
    return augmented(sources[source].next().value, OF_SENTENCES, random);
  }

  for (let number = 1; number <= batches; number++) {
    const left = 1 - (number - 1) / batches;
    const batch: SentenceRun[] = [];
    for (let tokens = 0; tokens < BATCH_TOKENS; tokens += batch[batch.length - 1].forms.length) {
      batch.push(nextPassage(left < CLOSING_SHARE));
    }
    for (const parameter of parameters) packForTraining(kernels, parameter);
    arena.scoped(() => {
      const tape = new Tape(kernels, arena, random);
      network.loss(tape, batch);
      tape.backward();
    });
    const length = Math.sqrt(parameters.reduce((total, parameter) => total + mergeGradients(kernels, parameter), 0));
    const gradientScale = Math.min(1 / BATCH_TOKENS, 0.05 / length);
    const step = { ...ADAM, number, gradientScale, rate: rate * Math.min(number / WARMUP_BATCHES, left) };
    for (const parameter of parameters) applyAdam(kernels, parameter, step);
    yield;
  }
  for (const { name, value } of parameters) learnt.set(name, Float32Array.from(elementsOf(value)));
}
