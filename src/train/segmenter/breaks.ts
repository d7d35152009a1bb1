// Trains the sentence network. It is small enough for one thread, and quick enough to need no checkpoint.
import { createBreakNetwork } from "../../models/segmenter/breaks.ts";
import { SEGMENTER_SCOPE, type SegmenterDefinition, segmenterSpecsOf } from "../../models/segmenter/segmenter.ts";
import { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { elementsOf } from "../../nn/matrix.ts";
import { applyAdam } from "../../nn/optimizers.ts";
import { type ParameterSpec, parametersFrom, within } from "../../nn/parameters.ts";
import { Random } from "../../nn/random.ts";
import { Tape } from "../../nn/tape.ts";
import { createTrainable, forTraining, mergeGradients, packForTraining, startFrom } from "../../nn/trainable.ts";
import { madeUpPassages, realPassages } from "./passages.ts";
import type { SentenceRun, Surface } from "./surface.ts";

export const BATCH_TOKENS = 1500;
const ADAM = { beta1: 0.9, beta2: 0.98, epsilon: 1e-8, weightDecay: 0.05 };
const WARMUP_BATCHES = 20;
/** Made-up passages have more unmarked breaks than real text, so the run closes with few of them. */
const CLOSING_SHARE = 0.15;

export interface BreakLesson {
  gold: readonly Surface[];
  silver: readonly Surface[];
  batches: number;
  rate: number;
  seed: number;
  /** The leading values of a parameter, where an earlier model has them. */
  inherited(spec: ParameterSpec): Float32Array | undefined;
}

/** Yields after each batch, and leaves each parameter's values in `learnt`. */
export function* learnBreaks(
  kernels: Kernels,
  definition: SegmenterDefinition,
  { gold, silver, batches, rate, seed, inherited }: BreakLesson,
  learnt: Map<string, Float32Array>,
): Iterable<void> {
  const options = { seed, shares: 1, precision: kernels.trainingPrecision, averaged: false, withMoments: true };
  const parameters = segmenterSpecsOf(definition)
    .filter(({ initializer }) => initializer)
    .map((spec) => {
      const parameter = createTrainable(kernels, spec, options);
      startFrom(parameter, inherited(spec) ?? new Float32Array(0));
      return parameter;
    });
  const values = parametersFrom(new Map(parameters.map((parameter) => [parameter.name, forTraining(parameter, 0)])));
  const network = createBreakNetwork(
    within(values, SEGMENTER_SCOPE),
    definition.settings,
    definition.vocabularies.cues,
  );
  const [arena, random] = [new Arena(kernels), new Random(seed, "sentence breaks")];
  const real = realPassages(gold, random);
  const [fromGold, fromSilver] = [gold, silver].map((sentences) => madeUpPassages(sentences, random));

  function nextPassage(isClosing: boolean): SentenceRun {
    const draw = random.uniform();
    if (isClosing) return (draw < 0.9 ? real : fromGold).next().value;
    if (silver.length === 0) return (draw < 0.4 ? real : fromGold).next().value;
    return (draw < 0.12 ? real : draw < 0.2 ? fromGold : fromSilver).next().value;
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
