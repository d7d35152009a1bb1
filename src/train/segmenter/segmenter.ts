// Trains a segmenter, afresh or from another, and keeps what scores best.
import { segmenterSpecsOf } from "../../models/families.ts";
import { frozenSegmenterOf } from "../../models/legacy/model-file.ts";
import type { BareModel } from "../../models/lists.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { matrixOf } from "../../nn/matrix.ts";
import { Random } from "../../nn/random.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import { collectFeatures } from "../../text/segmenter/breaks.ts";
import { extractorsOf, linearTableOf, SEGMENTER_SCOPE, type SegmenterData } from "../../text/segmenter/segmenter.ts";
import { trainBreakChooser } from "../choosers/breaks.ts";
import { tokenEncoderOf } from "../choosers/vectors.ts";
import { trainWordChooser } from "../choosers/words.ts";
import type { TrainingData } from "../data/read.ts";
import type { TrainingSettings } from "../settings.ts";
import { sentencesOfParagraph } from "../text/free-labels.ts";
import { BATCH_TOKENS, learnBreaks } from "./breaks.ts";
import { collectData, collectParticles } from "./conventions.ts";
import { COMMON_MARKS, withFullStops } from "./passages.ts";
import { type Scores, scoreSegmenter, segmenterIn } from "./scores.ts";
import { type Surface, withStopsApart } from "./surface.ts";
import { learnTokens } from "./tokens.ts";

/** The rates, and the number of batches, are this much lower when a segmenter is adapted. */
const ADAPTING = 0.2;
/** With more features than this, the sentence network knows a small treebank's sentences by their rare words. */
const FEATURES = { least: 100, perSentence: 0.3 };

/** A chooser of breaks is dropped only if it loses this much F1, since a small dev set moves by a few points by chance. */
const CHANCE = 3;

type Values = ReadonlyMap<string, Float32Array>;

/** A parameter of the segmenter that has no values yet is zero. */
const withSegmenter = (model: BareModel, components: object, values: Values): BareModel => ({
  definition: { ...model.definition, ...components },
  floats: (spec) =>
    values.get(spec.name) ??
    (spec.name.startsWith(`${SEGMENTER_SCOPE}.`) ? new Float32Array(spec.rows * spec.cols) : model.floats(spec)),
});

/** Returns the model with a segmenter. If `start` has one, that is adapted, and stays as it is unless adapting helps. */
export async function trainSegmenter(
  kernels: Kernels,
  model: BareModel,
  training: TrainingData,
  settings: TrainingSettings,
  start: BareModel | null,
  signal?: AbortSignal,
): Promise<{ model: BareModel; scores: Scores }> {
  const { surfaces, subwordsOf } = training;
  const encode = subwordsOf && tokenEncoderOf(kernels, model, subwordsOf);
  async function finish<Result>(steps: Iterable<void, Result>): Promise<Result> {
    for (const iterator = steps[Symbol.iterator](); ; ) {
      const step = iterator.next();
      if (step.done) return step.value;
      await new Promise(setImmediate);
      signal?.throwIfAborted();
    }
  }
  const scored = (own: BareModel): { model: BareModel; scores: Scores } => ({
    model: own,
    scores: scoreSegmenter(segmenterIn(kernels, own, encode), surfaces.dev),
  });

  const inherited = new Map(start && segmenterSpecsOf(start.definition).map((spec) => [spec.name, start.floats(spec)]));
  const frozen = start && frozenSegmenterOf(start.definition);
  if (frozen) return scored(withSegmenter(model, frozen, inherited));

  const known = start?.definition.segmenter;
  const gold = withFullStops(surfaces.train.map(withStopsApart));
  const learnt = new Map(inherited);
  const segmenter = await finish(learnSegmenter(kernels, model, gold, training, settings, known, learnt));
  if (known) {
    // A few new sentences would make worse choosers than those that the model has.
    const { wordChooser, breakChooser } = start.definition;
    const adapted = scored(withSegmenter(model, { segmenter, wordChooser, breakChooser }, learnt));
    const kept = scored(withSegmenter(model, { segmenter: known, wordChooser, breakChooser }, inherited));
    return kept.scores.Tokens + kept.scores.Sentences > adapted.scores.Tokens + adapted.scores.Sentences
      ? kept
      : adapted;
  }
  const plain = scored(withSegmenter(model, { segmenter }, learnt));
  if (!encode) return plain;
  const random = new Random(settings.seed, "choosers");
  const choosing = scored(await finish(trainBreakChooser(plain.model, gold, encode, random)));
  const best = choosing.scores.Sentences < plain.scores.Sentences - CHANCE ? plain : choosing;
  return { ...best, model: await finish(trainWordChooser(best.model, training, encode, random)) };
}

/** Learns the tokens and then the breaks, from the `known` segmenter if there is one, and puts the weights in `learnt`. */
function* learnSegmenter(
  kernels: Kernels,
  model: BareModel,
  gold: readonly Surface[],
  { surfaces, paragraphs }: TrainingData,
  settings: TrainingSettings,
  known: SegmenterData | undefined,
  learnt: Map<string, Float32Array>,
): Generator<void, SegmenterData> {
  const data = collectData(surfaces.train, gold, settings, model.definition, known);
  const extractors = extractorsOf(data, model.definition);
  const { seed } = settings;
  const pace = known ? ADAPTING : 1;
  const { name, rows, cols } = linearTableOf(data.hashBits);
  const weights = Float32Array.from(learnt.get(name) ?? new Float32Array(rows * cols));
  learnt.set(name, weights);
  const table = matrixOf(weights, rows, cols);
  yield* learnTokens(table, data, extractors, gold, paragraphs, 0.25 * pace, new Random(seed, "tokens"));

  // The plain text is read in the tokens that have just been learnt, and only then are its features known.
  const { tokensOf } = segmenterIn(kernels, withSegmenter(model, { segmenter: data }, learnt));
  const ofText = paragraphs.flatMap((text) => sentencesOfParagraph(tokensOf(text), extractors.words));
  const others = surfaces.silver.map(withStopsApart).concat(ofText);
  const room = Math.max(FEATURES.least, FEATURES.perSentence * (gold.length + others.length));
  const found = collectFeatures([...gold, ...others], extractors.featuresOf).slice(
    0,
    Math.min(room, settings.segmenter.maxCues),
  );
  const segmenter = {
    ...data,
    particles: !known && data.unspaced ? collectParticles(gold, others) : data.particles,
    features: extended(data.features, extended(found, COMMON_MARKS.flatMap(extractors.featuresOf))),
  };
  const lesson = { gold, others, batches: batchesFor(gold, others, settings, pace), rate: 0.01 * pace, seed };
  yield* learnBreaks(kernels, segmenter, extractors, lesson, learnt);
  return segmenter;
}

function batchesFor(
  gold: readonly Surface[],
  others: readonly Surface[],
  settings: TrainingSettings,
  pace: number,
): number {
  const [ofGold, ofOthers] = [gold, others].map((sentences) =>
    sentences.reduce((sum, { forms }) => sum + forms.length, 0),
  );
  const fitted =
    Math.min(1500, Math.max(300, Math.ceil((25 * ofGold) / BATCH_TOKENS))) + Math.ceil(ofOthers / BATCH_TOKENS);
  return settings.segmenter.batches ?? Math.min(Math.ceil(pace * fitted), settings.maxBatches ?? Infinity);
}
