// Trains the chooser of sentence breaks. It learns from the treebank alone, so it serves beside any segmenter.
import { cutIntoBatches } from "../../models/batches.ts";
import { BREAK_WEIGHTS, CONTEXT, dot, gapFeatures, MAX_WINDOW } from "../../models/choosers/breaks.ts";
import type { TokenEncoder } from "../../models/choosers/token-encoder.ts";
import type { BareModel } from "../../models/lists.ts";
import type { Random } from "../../nn/random.ts";
import { logisticGradient } from "../../text/forms/hashed.ts";
import { findIn } from "../../text/forms/known-words.ts";
import { doubtfulPassages, madeUpPassages, realPassages } from "../segmenter/passages.ts";
import type { SentenceRun, Surface } from "../segmenter/surface.ts";
import { encodeInSteps, scalesOf } from "./vectors.ts";

const CHOOSER = { doubt: 3, share: 0.25 };
/** The chooser learns from this many tokens, or from twice as many as a smaller treebank has. */
const TOKENS = 16_000;
const EPOCHS = 8;
/** A step of the weights of the spacing and of the bias is this much shorter than one of the vectors'. */
const PLAIN_RATE = 0.03;

/** Cuts real, made-up and doubtful passages into windows of about the lengths that parsing reads. */
function drawWindows(gold: readonly Surface[], model: BareModel, random: Random): SentenceRun[] {
  const real = realPassages(gold, random);
  const doubtful = doubtfulPassages(gold, findIn(model.definition.knownWords), random);
  const sources = [real, madeUpPassages(gold, random), real, doubtful];
  const wanted = Math.min(TOKENS, 2 * gold.reduce((sum, { forms }) => sum + forms.length, 0));
  const windows: SentenceRun[] = [];
  for (let turn = 0, tokens = 0; tokens < wanted; turn++) {
    const { forms, spaced, ends } = sources[turn % sources.length].next().value;
    const length = 2 * CONTEXT + (MAX_WINDOW - 2 * CONTEXT) * random.uniform();
    for (const part of cutIntoBatches([...forms.keys()], () => 1, length)) {
      const [from, to] = [part[0], part[0] + part.length];
      windows.push({ forms: forms.slice(from, to), spaced: spaced.slice(from, to), ends: ends.slice(from, to) });
    }
    tokens += forms.length;
  }
  return windows;
}

/** Minimises the cross-entropy of each gap, on features less their mean, which the bias takes in at the end. */
function* regress(
  gaps: readonly Float32Array[],
  ends: readonly boolean[],
  random: Random,
): Generator<void, Float32Array> {
  const { mean, rates } = scalesOf(gaps);
  const bias = mean.length - 1;
  mean[bias] = 0;
  rates.fill(PLAIN_RATE, bias - 1);
  const centred = gaps.map((features) => features.map((value, at) => value - mean[at]));
  const weights = new Float32Array(mean.length);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const gap of random.shuffled([...gaps.keys()])) {
      const features = centred[gap];
      const step = logisticGradient(dot(weights, features), ends[gap]) * (1 - epoch / EPOCHS);
      for (let at = 0; at < weights.length; at++) weights[at] -= step * rates[at] * features[at];
    }
    yield;
  }
  weights[bias] -= dot(weights, mean);
  return weights;
}

/** Returns the model with a chooser of breaks. It yields now and then, so as to be stopped. */
export function* trainBreakChooser(
  model: BareModel,
  gold: readonly Surface[],
  encode: TokenEncoder,
  random: Random,
): Generator<void, BareModel> {
  const windows = drawWindows(gold, model, random);
  const [gaps, labels]: [Float32Array[], boolean[]] = [[], []];
  for (const [place, vectors] of (yield* encodeInSteps(windows, encode)).entries()) {
    const { spaced, ends } = windows[place];
    for (let gap = 0; gap + 1 < vectors.length; gap++) {
      gaps.push(gapFeatures(vectors[gap], vectors[gap + 1], spaced[gap]));
      labels.push(ends[gap] === true);
    }
  }
  if (gaps.length === 0) return model;
  const weights = yield* regress(gaps, labels, random);
  return {
    definition: { ...model.definition, breakChooser: CHOOSER },
    floats: (spec) => (spec.name === BREAK_WEIGHTS ? weights : model.floats(spec)),
  };
}
