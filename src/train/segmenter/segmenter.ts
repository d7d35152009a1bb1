// Trains a segmenter, afresh or from another, and scores it.
import { surfaceTokens } from "../../document/metadata.ts";
import { buildChoosers } from "../../models/choosers/choosers.ts";
import type { TokenEncoder } from "../../models/choosers/token-encoder.ts";
import { segmenterOf, segmenterSpecsOf } from "../../models/families.ts";
import { frozenSegmenterOf } from "../../models/legacy/model-file.ts";
import type { BareModel } from "../../models/lists.ts";
import { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { matrixOf } from "../../nn/matrix.ts";
import { loadLayers, type Parameters } from "../../nn/parameters.ts";
import { Random } from "../../nn/random.ts";
import { segmentText } from "../../pipeline/segment-text.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import { collectFeatures } from "../../text/segmenter/breaks.ts";
import { type LoadedSegmenter, loadSegmenter } from "../../text/segmenter/load.ts";
import { extractorsOf, linearTableOf, SEGMENTER_SCOPE, type Segmenter } from "../../text/segmenter/segmenter.ts";
import { trainBreakChooser } from "../choosers/breaks.ts";
import { tokenEncoderOf } from "../choosers/vectors.ts";
import { trainWordChooser } from "../choosers/words.ts";
import type { TrainingData } from "../data/read.ts";
import type { TrainingSettings } from "../settings.ts";
import { sentencesOfParagraph } from "../text/free-labels.ts";
import { BATCH_TOKENS, learnBreaks } from "./breaks.ts";
import { collectData, collectParticles } from "./conventions.ts";
import { COMMON_MARKS, withFullStops } from "./passages.ts";
import { joined, paragraphsOf, type Surface, spelled, withStopsApart } from "./surface.ts";
import { learnTokens } from "./tokens.ts";

/** F1 on the dev set, in percent. */
type Scores = Record<"Tokens" | "Sentences", number>;

/** The rates, and the number of batches, are this much lower when a segmenter is adapted. */
const ADAPTING = 0.2;
/** With more features than this, the sentence network knows a small treebank's sentences by their rare words. */
const FEATURES = { least: 100, perSentence: 0.3 };

/** On a dev set of a few hundred sentences, their F1 moves by this much by chance. */
const CHANCE = 3;

/** Returns the model with a segmenter. If `start` has one, that is adapted, and stays as it is unless adapting helps. */
export async function trainSegmenter(
  kernels: Kernels,
  model: BareModel,
  training: TrainingData,
  settings: TrainingSettings,
  start: BareModel | null,
  signal?: AbortSignal,
): Promise<{ model: BareModel; scores: Scores }> {
  const { surfaces, paragraphs, subwordsOf } = training;
  const encode = subwordsOf && tokenEncoderOf(kernels, model, subwordsOf);
  async function finish<Result>(steps: Iterable<void, Result>): Promise<Result> {
    for (const iterator = steps[Symbol.iterator](); ; ) {
      const step = iterator.next();
      if (step.done) return step.value;
      await new Promise(setImmediate);
      signal?.throwIfAborted();
    }
  }
  const withSegmenter = (component: object, values: ReadonlyMap<string, Float32Array>): BareModel => ({
    definition: { ...model.definition, ...component },
    floats: (spec) =>
      values.get(spec.name) ??
      (spec.name.startsWith(`${SEGMENTER_SCOPE}.`) ? new Float32Array(spec.rows * spec.cols) : model.floats(spec)),
  });
  const scored = (own: BareModel): { model: BareModel; scores: Scores } => ({
    model: own,
    scores: scoreSegmenter(load(kernels, own, encode), surfaces.dev),
  });

  const inherited = new Map(start && segmenterSpecsOf(start.definition).map((spec) => [spec.name, start.floats(spec)]));
  const frozen = start && frozenSegmenterOf(start.definition);
  if (frozen) return scored(withSegmenter(frozen, inherited));

  const known = start?.definition.segmenter;
  const [gold, silver] = [withFullStops(surfaces.train.map(withStopsApart)), surfaces.silver.map(withStopsApart)];
  const data = collectData(surfaces.train, gold, settings, model.definition, known);
  const extractors = extractorsOf(data, model.definition);
  const { seed } = settings;
  const pace = known ? ADAPTING : 1;
  const { name, rows, cols } = linearTableOf(data.hashBits);
  const weights = Float32Array.from(inherited.get(name) ?? new Float32Array(rows * cols));
  const learnt = new Map(inherited).set(name, weights);
  const table = matrixOf(weights, rows, cols);
  await finish(learnTokens(table, data, extractors, gold, paragraphs, 0.25 * pace, new Random(seed, "tokens")));

  // The plain text is read in the tokens that have just been learnt, and only then are its features known.
  const { tokensOf } = load(kernels, withSegmenter({ segmenter: data }, learnt));
  const others = silver.concat(paragraphs.flatMap((text) => sentencesOfParagraph(tokensOf(text), extractors.words)));
  const room = Math.max(FEATURES.least, FEATURES.perSentence * (gold.length + others.length));
  const found = collectFeatures([...gold, ...others], extractors.featuresOf).slice(
    0,
    Math.min(room, settings.segmenter.maxFeatures),
  );
  const particles = !known && data.unspaced ? collectParticles(gold, others) : data.particles;
  const segmenter = {
    ...data,
    particles,
    features: extended(data.features, extended(found, COMMON_MARKS.flatMap(extractors.featuresOf))),
  };
  const lesson = {
    gold,
    others,
    batches: batchesFor(gold, others, settings, pace),
    rate: 0.01 * pace,
    seed,
  };
  await finish(learnBreaks(kernels, segmenter, extractors, lesson, learnt));

  const trained = withSegmenter({ segmenter }, learnt);
  if (known) {
    // A few new sentences would make worse choosers than those that the model has.
    const { wordChooser, breakChooser } = start.definition;
    const [adapted, kept] = [
      scored(withSegmenter({ segmenter, wordChooser, breakChooser }, learnt)),
      scored(withSegmenter({ segmenter: known, wordChooser, breakChooser }, inherited)),
    ];
    return kept.scores.Tokens + kept.scores.Sentences > adapted.scores.Tokens + adapted.scores.Sentences
      ? kept
      : adapted;
  }
  const plain = scored(trained);
  if (!encode) return plain;
  const random = new Random(seed, "choosers");
  const choosing = scored(await finish(trainBreakChooser(trained, gold, encode, random)));
  const best = choosing.scores.Sentences < plain.scores.Sentences - CHANCE ? plain : choosing;
  return { ...best, model: await finish(trainWordChooser(best.model, training, encode, random)) };
}

/** The scores of a segmenter count no words, so its chooser of those is left out. */
function load(kernels: Kernels, { definition, floats }: BareModel, encode?: TokenEncoder): LoadedSegmenter {
  const build = (parameters: Parameters): LoadedSegmenter => {
    const choosers = encode && buildChoosers(parameters, { ...definition, wordChooser: undefined }, encode);
    return loadSegmenter(segmenterOf(definition, parameters) as Segmenter, kernels, new Arena(kernels), choosers);
  };
  return loadLayers(kernels, build, floats);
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

function scoreSegmenter(segmenter: LoadedSegmenter, dev: readonly Surface[]): Scores {
  const paragraphs = paragraphsOf(dev, () => Infinity).map((paragraph) => {
    const passage = joined(paragraph);
    const { text, tokenEnds } = spelled(passage);
    const found = segmentText(text, segmenter);
    return {
      Tokens: [tokenEnds, found.flatMap(surfaceTokens).map(({ end }) => end)],
      Sentences: [tokenEnds.filter((_, token) => passage.ends[token]), found.map(({ end }) => end)],
    };
  });

  /** F1 of spans that follow one another, given the offsets at which they end. */
  function spanScore(unit: "Tokens" | "Sentences"): number {
    const [expected, actual] = [0, 1].map((side) =>
      paragraphs.flatMap((own, paragraph) =>
        own[unit][side].map((end, at, all) => `${paragraph} ${all[at - 1]} ${end}`),
      ),
    );
    const right = new Set(expected);
    const found = actual.filter((span) => right.has(span)).length;
    return Math.round((20_000 * found) / (expected.length + actual.length)) / 100;
  }
  return { Tokens: spanScore("Tokens"), Sentences: spanScore("Sentences") };
}
