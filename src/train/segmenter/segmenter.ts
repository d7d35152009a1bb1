// Trains a segmenter, from nothing or from an earlier one, and scores it.

import { surfaceTokens } from "../../document/metadata.ts";
import type { Sentence } from "../../document/sentence.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { matrixOf } from "../../nn/matrix.ts";
import type { ParameterSpec } from "../../nn/parameters.ts";
import { Random } from "../../nn/random.ts";
import { sentencesIn } from "../../pipeline/block-output.ts";
import { splitText } from "../../pipeline/sources.ts";
import { splitPieces } from "../../text/block.ts";
import type { KnownWords } from "../../text/forms/known-words.ts";
import { collectMarks, standInsFor } from "../../text/forms/stand-ins.ts";
import { extended, frequent } from "../../text/forms/vocabulary.ts";
import type { TextPiece } from "../../text/pieces.ts";
import { collectCues } from "../../text/segmenter/breaks.ts";
import { loadSegmenter, type StoredSegmenter, shareSegmenter } from "../../text/segmenter/load.ts";
import { collectExpansions } from "../../text/segmenter/multiword.ts";
import { LINEAR_TABLE, readingOf, type SegmenterDefinition, segmenterSpecsOf } from "../../text/segmenter/segmenter.ts";
import type { TrainingSettings } from "../settings.ts";
import { sentencesOfParagraph } from "../text/free-labels.ts";
import { BATCH_TOKENS, learnBreaks } from "./breaks.ts";
import { gluedWords, joined, paragraphsOf, type Surface, spelled, withStopsApart } from "./surface.ts";
import { learnTokens } from "./tokens.ts";

export type SurfaceData = Record<"train" | "silver" | "dev", readonly Surface[]>;

export interface SegmenterData extends SurfaceData {
  /** These paragraphs are plain text, without annotation. */
  paragraphs: readonly string[];
  knownWords: KnownWords | undefined;
}

/** `scores` are F1 on the dev set, in percent. */
export interface TrainedSegmenter extends StoredSegmenter {
  scores: Record<"Tokens" | "Sentences", number>;
}

/** A few tokens with spaces in them are more likely slips than a convention. */
const MIN_SPACED = { count: 3, share: 1e-4 };
/** Below this share, words that run together are typos, and learning to split them would split sound words too. */
const MIN_GLUED_SHARE = 0.005;
/** The rates, and the number of batches, are this much lower when an earlier segmenter is adapted. */
const ADAPTING = 0.2;

export async function trainSegmenter(
  kernels: Kernels,
  data: SegmenterData,
  settings: TrainingSettings,
  earlier: StoredSegmenter | undefined,
  signal?: AbortSignal,
): Promise<TrainedSegmenter> {
  async function finish(steps: Iterable<void>): Promise<void> {
    for (const _step of steps) {
      await new Promise(setImmediate);
      signal?.throwIfAborted();
    }
  }

  const definition = define(data, settings, earlier?.definition);
  const [gold, silver] = [data.train, data.silver].map((own) =>
    definition.version > 1 ? own.map(withStopsApart) : own,
  );
  const earlierSpecs = new Map(earlier && segmenterSpecsOf(earlier.definition).map((spec) => [spec.name, spec]));
  const inherited = ({ name }: Pick<ParameterSpec, "name">): Float32Array | undefined =>
    earlier?.floats(earlierSpecs.get(name) as ParameterSpec);
  const { seed } = settings;
  const pace = earlier ? ADAPTING : 1;
  const { rows, cols } = LINEAR_TABLE;
  const weights = Float32Array.from(inherited(LINEAR_TABLE) ?? new Float32Array(rows * cols));
  const learnt = new Map<string, Float32Array>([[LINEAR_TABLE.name, weights]]);
  const floats = (spec: ParameterSpec): Float32Array =>
    learnt.get(spec.name) ?? new Float32Array(spec.rows * spec.cols);
  await finish(
    learnTokens(
      matrixOf(weights, rows, cols),
      definition,
      gold,
      data.paragraphs,
      0.25 * pace,
      new Random(seed, "tokens"),
    ),
  );

  // The plain text is read in the tokens that have just been learnt.
  const { tokensOf } = loadSegmenter(kernels, shareSegmenter(kernels, { definition, floats }, "int8"));
  const { words, cuesOf } = readingOf(definition);
  const others = silver.concat(data.paragraphs.flatMap((text) => sentencesOfParagraph(tokensOf(text), words)));
  const cues = extended(
    definition.vocabularies.cues,
    collectCues([...gold, ...others], cuesOf).slice(0, settings.segmenter.maxCues),
  );
  const own: StoredSegmenter = {
    definition: { ...definition, vocabularies: { ...definition.vocabularies, cues } },
    floats,
  };
  const lesson = {
    gold,
    others,
    batches: batchesFor(gold, others, settings, pace),
    rate: 0.01 * pace,
    seed,
    inherited,
  };
  await finish(learnBreaks(kernels, own.definition, lesson, learnt));

  // The earlier one may stay, but it reads the new table of words, since a model has only one.
  const kept = earlier && { ...earlier, definition: { ...earlier.definition, knownWords: data.knownWords } };
  const total = ({ scores }: TrainedSegmenter): number => scores.Tokens + scores.Sentences;
  return (kept ? [own, kept] : [own])
    .map((segmenter) => ({ ...segmenter, scores: scoreSegmenter(kernels, segmenter, data.dev) }))
    .reduce((best, other) => (total(other) > total(best) ? other : best));
}

/** All but the new cues, which depend on the tokens of the plain text. */
function define(
  { train, knownWords }: SegmenterData,
  { segmenter: { size, layers, dropout } }: TrainingSettings,
  earlier?: SegmenterDefinition,
): SegmenterDefinition {
  const version = earlier?.version ?? 2;
  const forms = train.flatMap((sentence) => sentence.forms);
  const { cues = [], expansions = [], runTogether = [], marks: earlierMarks = [] } = earlier?.vocabularies ?? {};
  const marks = version > 1 ? extended(earlierMarks, collectMarks(forms)) : undefined;
  const { withApostrophes } = standInsFor(marks);
  const multiword = (version > 1 ? train.map(withStopsApart) : train).flatMap((sentence) =>
    Array.from(sentence.multiword ?? [], ([place, words]) => ({
      form: withApostrophes(sentence.forms[place]),
      words: words.map(withApostrophes),
    })),
  );
  const spaced = forms.filter((form) => /\s/.test(form)).length;
  const glued = gluedWords(train);
  const betweenLetters = earlier?.betweenLetters || glued.share >= MIN_GLUED_SHARE;
  const unspaced = version > 1 && glued.share > 0.5;
  return {
    version,
    settings: { size, layers, ...earlier?.settings, dropout },
    acrossSpaces: earlier?.acrossSpaces || spaced >= Math.max(MIN_SPACED.count, MIN_SPACED.share * forms.length),
    betweenLetters,
    unspaced,
    readsDictionary: earlier?.readsDictionary ?? unspaced,
    readsSyllables: earlier?.readsSyllables ?? true,
    knownWords,
    vocabularies: {
      cues,
      expansions: extended(expansions, collectExpansions(multiword)),
      runTogether: betweenLetters ? [] : extended(runTogether, frequent(glued.words, 2)),
      ...(marks && { marks }),
    },
  };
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

function scoreSegmenter(
  kernels: Kernels,
  stored: StoredSegmenter,
  dev: readonly Surface[],
): TrainedSegmenter["scores"] {
  const segmenter = loadSegmenter(kernels, shareSegmenter(kernels, stored, "int8"));
  const split = (piece: TextPiece): Sentence[] => sentencesIn(piece, splitPieces(segmenter, [piece], [])[0], false);
  const paragraphs = paragraphsOf(dev, () => Infinity).map((paragraph) => {
    const passage = joined(paragraph);
    const { text, tokenEnds } = spelled(passage);
    const found = splitText(text, "text", split);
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
