import { UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { type Alignment, align } from "./align.ts";
import { type Analysis, analysisOf } from "./analysis.ts";
import { type BootstrapSettings, type Difference, differenceOf, resample, tallyOf } from "./bootstrap.ts";
import { corpusOf } from "./corpus.ts";
import { CRITERIA } from "./criteria.ts";
import { checkNoOthers, type EvaluateOptions, type Evaluation, goldCorpusOf, metricsOf } from "./metrics.ts";
import { countWhere } from "./score.ts";

/** Sentences, with the name that they go by in the results. */
export interface NamedSentences {
  file: string;
  sentences: readonly Sentence[];
}

export interface ReportOptions extends EvaluateOptions {
  /** How many test sets the bootstrap draws. Default: 10,000. */
  resamples?: number;
  /** The seed of the bootstrap's draws, from 0 to 2³² − 1. Default: 1. */
  seed?: number;
}

export interface SystemReport extends Evaluation, Analysis {
  file: string;
}

const COMPARED_METRICS = ["UAS", "LAS", "CLAS", "MLAS", "BLEX"] as const;

/** How far `system` is ahead of `baseline`. Both are indices into the report's `systems`. */
export interface Comparison {
  baseline: number;
  system: number;
  metrics: Record<(typeof COMPARED_METRICS)[number], Difference>;
}

export interface Report {
  /** `words` counts those that are scored. */
  gold: { file: string; sentences: number; words: number };
  options: Required<ReportOptions>;
  systems: SystemReport[];
  /** Each system is compared with each one before it. */
  comparisons: Comparison[];
}

/** The metrics and error analysis of each system, and paired bootstrap intervals between the systems. */
export function evaluateSystems(
  gold: NamedSentences,
  systems: readonly NamedSentences[],
  { punctuation = true, resamples = 10_000, seed = 1, ...others }: ReportOptions = {},
): Report {
  checkNoOthers(others, "They are punctuation, resamples and seed.");
  if (!Array.isArray(systems) || ![gold, ...systems].every((named) => typeof named?.file === "string")) {
    throw new UsageError(
      "BAD_OPTION",
      "Give the gold data as { file, sentences }, and the systems as an array of the same.",
    );
  }
  if (systems.length === 0) throw new UsageError("EVALUATE_NO_SYSTEM", "Give at least one system to evaluate.");
  checkWholeNumber("resamples", resamples, 100, 10_000_000);
  checkWholeNumber("seed", seed, 0, 2 ** 32 - 1);
  const corpus = goldCorpusOf(gold.sentences, { punctuation });
  const alignments = systems.map(({ sentences }) => align(corpus, corpusOf(sentences, { punctuation })));
  return {
    gold: { file: gold.file, sentences: corpus.trees.length, words: countWhere(corpus.nodes, (node) => node.scored) },
    options: { punctuation, resamples, seed },
    systems: alignments.map((alignment, index) => ({
      file: systems[index].file,
      metrics: metricsOf(alignment),
      ...analysisOf(alignment),
    })),
    comparisons: alignments.length > 1 ? compareAll(alignments, { resamples, seed }) : [],
  };
}

function compareAll(alignments: readonly Alignment[], settings: BootstrapSettings): Comparison[] {
  const tallies = alignments.flatMap((alignment) => COMPARED_METRICS.map((name) => tallyOf(CRITERIA[name], alignment)));
  const scores = resample(tallies, settings);
  const scoresOf = (system: number) => scores.slice(system * COMPARED_METRICS.length);
  const comparisons: Comparison[] = [];
  for (let baseline = 0; baseline < alignments.length; baseline++) {
    for (let system = baseline + 1; system < alignments.length; system++) {
      const [ours, theirs] = [scoresOf(system), scoresOf(baseline)];
      const metrics = COMPARED_METRICS.map((name, index) => [name, differenceOf(ours[index], theirs[index])]);
      comparisons.push({ baseline, system, metrics: Object.fromEntries(metrics) });
    }
  }
  return comparisons;
}

function checkWholeNumber(name: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new UsageError("EVALUATE_OPTION", `${name} is ${value}. Use a whole number from ${least} to ${most}.`);
}
