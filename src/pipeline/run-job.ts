// A whole job, from paragraphs to their trees, as any thread does it.
import { RootwardError } from "../document/errors.ts";
import type { Example, Prediction, PredictOptions } from "../models/network.ts";
import type { FixedPatterns } from "../text/fixed-tokens.ts";
import type { Paragraph } from "../text/paragraphs.ts";
import { segmentParagraphs, type TokenColumns } from "../text/token-columns.ts";
import { conlluOf, exampleIn, namesIn } from "./column-output.ts";
import { restoreNames } from "./names.ts";
import type { Components } from "./shared-model.ts";

export interface JobOptions {
  patterns: FixedPatterns;
  ranges: boolean;
  /** Without these options the paragraphs are only segmented. */
  predict: PredictOptions | null;
  /** If this is true, a sentence whose constraints cannot be met does not fail the others. */
  reportsFaults: boolean;
  /** If this is true, the paragraphs come back as CoNLL-U and not as columns. */
  asConllu: boolean;
}

/** A job is plain data, so that it can be posted to a worker. `examples` are the sentences whose words were given. */
export interface Job {
  paragraphs: readonly Paragraph[];
  /** The paragraphs have these columns, if another thread has already found them. */
  segmented?: TokenColumns[];
  examples: readonly Example[];
  options: JobOptions;
}

/** Some sentences that have been parsed and written, and their counts. */
export interface Written extends Record<"sentences" | "words" | "passedOver" | "uncertified", number> {
  conllu: string;
  /** The sentences are in this language, which has no model, or they were parsed and this is null. */
  foreignLanguage: string | null;
}

export interface ParsedColumns {
  columns: TokenColumns;
  predictions: Prediction[];
}

export interface JobResult {
  ofParagraphs: (Written | ParsedColumns)[];
  ofExamples: Prediction[];
}

/** Raw text is counted as a word for this many UTF-16 units, before it is split. */
const UNITS_PER_WORD = 5;

export const wordsInText = (text: string): number => text.length / UNITS_PER_WORD;

export const wordsInJob = ({ paragraphs, examples }: Job): number =>
  paragraphs.reduce((words, { text }) => words + wordsInText(text) + 1, 0) +
  examples.reduce((words, { forms }) => words + forms.length + 1, 0);

export function segment(
  { segmenter }: Components,
  paragraphs: readonly Paragraph[],
  patterns: FixedPatterns,
): TokenColumns[] {
  if (paragraphs.length === 0) return [];
  if (segmenter) return segmentParagraphs(segmenter, paragraphs, patterns);
  const problem = "This model was trained without a segmenter, so it cannot read raw text.";
  const remedy = "Give CoNLL-U, or words that are already split, with `from` horizontal or vertical.";
  throw new RootwardError("NO_SEGMENTER", `${problem} ${remedy}`);
}

export function runJob(model: Components, job: Job): JobResult {
  const { paragraphs, examples: given, options, segmented = segment(model, paragraphs, options.patterns) } = job;
  if (!options.predict)
    return { ofParagraphs: segmented.map((columns) => ({ columns, predictions: [] })), ofExamples: [] };
  const examples = [...given];
  for (const columns of segmented) for (const span of columns.sentences) examples.push(exampleIn(columns, span));
  const all = model.predict({ examples, options: options.predict, reportsFaults: options.reportsFaults });
  let next = given.length;
  const ofParagraphs = segmented.map((columns, index) => {
    const predictions = all.slice(next, next + columns.sentences.length);
    next += predictions.length;
    if (columns.names)
      for (const [at, span] of columns.sentences.entries()) restoreNames(predictions[at], namesIn(columns, span));
    return options.asConllu
      ? written(paragraphs[index], columns, predictions, options.ranges)
      : { columns, predictions };
  });
  return { ofParagraphs, ofExamples: all.slice(0, given.length) };
}

function written(paragraph: Paragraph, columns: TokenColumns, predictions: Prediction[], ranges: boolean): Written {
  return {
    conllu: conlluOf(paragraph, columns, predictions, ranges),
    sentences: predictions.length,
    words: predictions.reduce((count, { heads }) => count + heads.length, 0),
    passedOver: 0,
    uncertified: predictions.filter(({ certified }) => certified === false).length,
    foreignLanguage: null,
  };
}
