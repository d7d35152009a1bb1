// Trains a segmenter, afresh or from another, and scores it.
import { surfaceTokens } from "../../document/metadata.ts";
import { segmenterOf, segmenterSpecsOf } from "../../models/families.ts";
import { frozenSegmenterOf } from "../../models/legacy/model-file.ts";
import type { BareModel } from "../../models/lists.ts";
import { Arena } from "../../nn/arena.ts";
import { type Kernels, Precision } from "../../nn/kernels.ts";
import { matrixOf } from "../../nn/matrix.ts";
import { loadParameters, parametersFrom } from "../../nn/parameters.ts";
import { Random } from "../../nn/random.ts";
import { segmentText } from "../../pipeline/segment-text.ts";
import { extended } from "../../text/forms/vocabulary.ts";
import { collectFeatures } from "../../text/segmenter/breaks.ts";
import { type LoadedSegmenter, loadSegmenter } from "../../text/segmenter/load.ts";
import { extractorsOf, linearTableOf, SEGMENTER_SCOPE, type Segmenter } from "../../text/segmenter/segmenter.ts";
import type { TrainingData } from "../data/read.ts";
import type { TrainingSettings } from "../settings.ts";
import { sentencesOfParagraph } from "../text/free-labels.ts";
import { BATCH_TOKENS, learnBreaks } from "./breaks.ts";
import { trainChooser } from "./chooser.ts";
import { collectData, collectParticles } from "./conventions.ts";
import { joined, paragraphsOf, type Surface, spelled, withStopsApart } from "./surface.ts";
import { learnTokens } from "./tokens.ts";

/** F1 on the dev set, in percent. */
type Scores = Record<"Tokens" | "Sentences", number>;

/** The rates, and the number of batches, are this much lower when a segmenter is adapted. */
const ADAPTING = 0.2;
/** With more features than this, the sentence network knows a small treebank's sentences by their rare words. */
const FEATURES = { least: 100, perSentence: 0.3 };

/** Returns the model with a segmenter. If `start` has one, that is adapted, and stays as it is unless adapting helps. */
export async function trainSegmenter(
  kernels: Kernels,
  model: BareModel,
  training: TrainingData,
  settings: TrainingSettings,
  start: BareModel | null,
  signal?: AbortSignal,
): Promise<{ model: BareModel; scores: Scores }> {
  const { surfaces, paragraphs } = training;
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
      spec.name.startsWith(`${SEGMENTER_SCOPE}.`)
        ? (values.get(spec.name) ?? new Float32Array(spec.rows * spec.cols))
        : model.floats(spec),
  });
  const scored = (own: BareModel): { model: BareModel; scores: Scores } => ({
    model: own,
    scores: scoreSegmenter(load(kernels, own), surfaces.dev),
  });

  const inherited = new Map(start && segmenterSpecsOf(start.definition).map((spec) => [spec.name, start.floats(spec)]));
  const frozen = start && frozenSegmenterOf(start.definition);
  if (frozen) return scored(withSegmenter(frozen, inherited));

  const known = start?.definition.segmenter;
  const [gold, silver] = [surfaces.train, surfaces.silver].map((own) => own.map(withStopsApart));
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
  const segmenter = { ...data, particles, features: extended(data.features, found) };
  const lesson = { gold, others, batches: batchesFor(gold, others, settings, pace), rate: 0.01 * pace, seed };
  await finish(learnBreaks(kernels, segmenter, extractors, lesson, learnt));

  // A few new sentences would make a worse chooser than the one that the model has.
  const chooser = start?.definition.chooser;
  const trained = scored(withSegmenter({ segmenter, chooser }, learnt));
  const kept = known ? scored(withSegmenter({ segmenter: known, chooser }, inherited)) : trained;
  const best =
    kept.scores.Tokens + kept.scores.Sentences > trained.scores.Tokens + trained.scores.Sentences ? kept : trained;
  return chooser ? best : { ...best, model: await finish(trainChooser(kernels, best.model, training, seed)) };
}

function load(kernels: Kernels, { definition, floats }: BareModel): LoadedSegmenter {
  const values = loadParameters(kernels, segmenterSpecsOf(definition), floats, Precision.int8);
  return loadSegmenter(segmenterOf(definition, parametersFrom(values)) as Segmenter, kernels, new Arena(kernels));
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
