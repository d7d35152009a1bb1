// Trains a segmenter, from nothing or from an earlier one, and scores it.
import { collectCues } from "../../models/segmenter/breaks.ts";
import { WEIGHT_COUNT } from "../../models/segmenter/linear.ts";
import { collectExpansions } from "../../models/segmenter/multiword.ts";
import { LINEAR_TABLE, type SegmenterDefinition, segmenterSpecsOf } from "../../models/segmenter/segmenter.ts";
import { extended } from "../../models/vocabulary.ts";
import type { Kernels } from "../../nn/kernels.ts";
import type { ParameterSpec } from "../../nn/parameters.ts";
import { Random } from "../../nn/random.ts";
import { loadSegmenter, type StoredSegmenter } from "../../pipeline/text/load-segmenter.ts";
import type { TrainingSettings } from "../settings.ts";
import { BATCH_TOKENS, learnBreaks } from "./breaks.ts";
import { joined, paragraphsOf, type Surface, spelled } from "./surface.ts";
import { learnTokens } from "./tokens.ts";

export type SurfaceData = Record<"train" | "silver" | "dev", readonly Surface[]>;

/** `scores` are F1 on the dev set, in percent. */
export interface TrainedSegmenter extends StoredSegmenter {
  scores: Record<"Tokens" | "Sentences", number>;
}

/** A few tokens with spaces in them are more likely slips than a convention. */
const MIN_SPACED = { count: 3, share: 1e-4 };
/** The rates, and the number of batches, are this much lower when an earlier segmenter is adapted. */
const ADAPTING = 0.2;

export async function trainSegmenter(
  kernels: Kernels,
  { train, silver, dev }: SurfaceData,
  settings: TrainingSettings,
  earlier: StoredSegmenter | undefined,
  signal?: AbortSignal,
): Promise<TrainedSegmenter> {
  const definition = define(train, silver, settings, earlier?.definition);
  const earlierSpecs = new Map(earlier && segmenterSpecsOf(earlier.definition).map((spec) => [spec.name, spec]));
  const inherited = ({ name }: Pick<ParameterSpec, "name">): Float32Array | undefined =>
    earlier?.floats(earlierSpecs.get(name) as ParameterSpec);
  const { seed } = settings;
  const pace = earlier ? ADAPTING : 1;
  const weights = Float32Array.from(inherited(LINEAR_TABLE) ?? new Float32Array(WEIGHT_COUNT));
  const learnt = new Map<string, Float32Array>([[LINEAR_TABLE.name, weights]]);
  const lesson = {
    gold: train,
    silver,
    batches: batchesFor(train, silver, settings, pace),
    rate: 0.01 * pace,
    seed,
    inherited,
  };
  for (const steps of [
    learnTokens(weights, definition, train, 0.25 * pace, new Random(seed, "tokens")),
    learnBreaks(kernels, definition, lesson, learnt),
  ]) {
    for (const _step of steps) {
      await new Promise(setImmediate);
      signal?.throwIfAborted();
    }
  }

  const own: StoredSegmenter = { definition, floats: ({ name }) => learnt.get(name) as Float32Array };
  const total = ({ scores }: TrainedSegmenter): number => scores.Tokens + scores.Sentences;
  return (earlier ? [own, earlier] : [own])
    .map((segmenter) => ({ ...segmenter, scores: scoreSegmenter(kernels, segmenter, dev) }))
    .reduce((best, other) => (total(other) > total(best) ? other : best));
}

function define(
  train: readonly Surface[],
  silver: readonly Surface[],
  { segmenter: { size, layers, dropout } }: TrainingSettings,
  earlier?: SegmenterDefinition,
): SegmenterDefinition {
  const forms = train.flatMap((sentence) => sentence.forms);
  const multiword = train.flatMap((sentence) =>
    Array.from(sentence.multiword ?? [], ([place, words]) => ({ form: sentence.forms[place], words })),
  );
  const { cues = [], expansions = [] } = earlier?.vocabularies ?? {};
  const spaced = forms.filter((form) => /\s/.test(form)).length;
  return {
    settings: { size, layers, ...earlier?.settings, dropout },
    acrossSpaces: earlier?.acrossSpaces || spaced >= Math.max(MIN_SPACED.count, MIN_SPACED.share * forms.length),
    vocabularies: {
      cues: extended(cues, collectCues(forms.concat(silver.flatMap((sentence) => sentence.forms)))),
      expansions: extended(expansions, collectExpansions(multiword)),
    },
  };
}

function batchesFor(
  train: readonly Surface[],
  silver: readonly Surface[],
  settings: TrainingSettings,
  pace: number,
): number {
  const [gold, others] = [train, silver].map((sentences) =>
    sentences.reduce((sum, { forms }) => sum + forms.length, 0),
  );
  const fitted =
    Math.min(1500, Math.max(300, Math.ceil((25 * gold) / BATCH_TOKENS))) + Math.ceil(others / BATCH_TOKENS);
  return settings.segmenter.batches ?? Math.min(Math.ceil(pace * fitted), settings.maxBatches ?? Infinity);
}

function scoreSegmenter(
  kernels: Kernels,
  stored: StoredSegmenter,
  dev: readonly Surface[],
): TrainedSegmenter["scores"] {
  const segmenter = loadSegmenter(kernels, stored, "int8");
  const passages = paragraphsOf(dev, () => Infinity).map(joined);
  const texts = passages.map(spelled);
  const found = texts.map(({ text }) => segmenter.tokensOf(text));
  const odds = segmenter.breaksOf(found);
  const goldBreaks = texts.map(({ tokenEnds }, index) => tokenEnds.filter((_, token) => passages[index].ends[token]));
  const foundBreaks = found.map(({ ends }, index) =>
    ends.filter((_, token) => odds[index][token] > 0 || token + 1 === ends.length),
  );
  return {
    Tokens: spanScore(
      texts.map(({ tokenEnds }) => tokenEnds),
      found.map(({ ends }) => ends),
    ),
    Sentences: spanScore(goldBreaks, foundBreaks),
  };
}

/** F1 of spans that follow one another, given the offsets at which they end in each paragraph. */
function spanScore(gold: readonly number[][], found: readonly number[][]): number {
  const [expected, actual] = [gold, found].map((paragraphs) =>
    paragraphs.flatMap((ends, paragraph) => ends.map((end, index) => `${paragraph} ${ends[index - 1]} ${end}`)),
  );
  const right = new Set(expected);
  return (
    Math.round((20_000 * actual.filter((span) => right.has(span)).length) / (expected.length + actual.length)) / 100
  );
}
