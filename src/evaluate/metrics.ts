import { RootwardError, UsageError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { type Alignment, align } from "./align.ts";
import { type Corpus, corpusOf, type TextRange } from "./corpus.ts";
import { CRITERIA, type Criterion, isCorrect } from "./criteria.ts";
import { countWhere, percent, type Score, scoreOf } from "./score.ts";

export interface EvaluateOptions {
  /** False leaves out words made only of Unicode punctuation, as in CoNLL 2006. Default: true, as in CoNLL 2018. */
  punctuation?: boolean;
}

export interface WordScore extends Score {
  /** How many of the gold words have a system word aligned to them. */
  aligned: number;
  /** The percentage of the aligned words that are correct. */
  alignedAccuracy: number;
}

/** The metrics of the CoNLL 2018 shared task (Zeman et al. 2018), under their official names. */
export type Metrics = Record<"Tokens" | "Sentences" | "Words", Score> &
  Record<Exclude<keyof typeof CRITERIA, "Words">, WordScore>;

export interface Evaluation {
  metrics: Metrics;
}

/**
 * Scores a system's sentences against the gold ones. Both must spell the same text, apart from spaces, but may cut it
 * into different sentences, tokens and words. Throws a `RootwardError` if the texts differ or a tree is broken.
 */
export function evaluate(
  gold: readonly Sentence[],
  system: readonly Sentence[],
  { punctuation = true, ...others }: EvaluateOptions = {},
): Evaluation {
  checkNoOthers(others, "The only one is punctuation.");
  return { metrics: metricsOf(align(goldCorpusOf(gold, { punctuation }), corpusOf(system, { punctuation }))) };
}

export function goldCorpusOf(gold: readonly Sentence[], options: Required<EvaluateOptions>): Corpus {
  const corpus = corpusOf(gold, options);
  if (corpus.trees.length > 0) return corpus;
  throw new RootwardError("EVALUATE_NO_GOLD", "The gold data has no sentences, so there is nothing to score.");
}

export function checkNoOthers(options: object, known: string): void {
  for (const name of Object.keys(options))
    throw new UsageError("EVALUATE_OPTION", `There is no option ${name}. ${known}`);
}

export function metricsOf(alignment: Alignment): Metrics {
  const { gold, system } = alignment;
  const scores = Object.entries(CRITERIA).map(([name, criterion]) => [name, scoreWords(criterion, alignment)]);
  const { Words, ...others } = Object.fromEntries(scores) as Record<keyof typeof CRITERIA, WordScore>;
  return {
    Tokens: scoreSpans(gold.tokens, system.tokens),
    Sentences: scoreSpans(gold.trees, system.trees),
    // Words are right exactly if they are aligned, so their accuracy among the aligned ones would say nothing.
    Words: scoreOf(Words.correct, Words.gold, Words.system),
    ...others,
  };
}

function scoreSpans(gold: readonly TextRange[], system: readonly TextRange[]): Score {
  const systemEnds = new Map(system.map(({ start, end }) => [start, end]));
  const correct = countWhere(gold, ({ start, end }) => systemEnds.get(start) === end);
  return scoreOf(correct, gold.length, system.length);
}

function scoreWords(criterion: Criterion, alignment: Alignment): WordScore {
  const gold = alignment.gold.nodes.filter(criterion.counts);
  const aligned = countWhere(gold, (node) => alignment.partners.has(node));
  const correct = countWhere(gold, (node) => isCorrect(node, criterion, alignment));
  const score = scoreOf(correct, gold.length, countWhere(alignment.system.nodes, criterion.counts));
  return { ...score, aligned, alignedAccuracy: percent(correct, aligned) };
}
