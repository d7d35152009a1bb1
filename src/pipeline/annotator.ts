// The calling thread's share of parsing: what to ask of a network, and what to make of its answer.
import { RootwardError } from "../document/errors.ts";
import { isBadData, passedOver, UNREAD_COMMENT } from "../document/passed-over.ts";
import type { Sentence } from "../document/sentence.ts";
import type { Example, Prediction } from "../models/network.ts";
import type { SubwordSplitter } from "../models/transformer/subwords.ts";
import type { TextPiece } from "../text/pieces.ts";
import { enhance } from "../trees/enhanced/enhance.ts";
import { sentencesIn } from "./block-output.ts";
import type { Calibration } from "./calibration.ts";
import { annotated, exampleOf, withoutGraph } from "./examples.ts";
import type { Job, JobResult, Written } from "./jobs.ts";
import { type Names, restoreLemmas, VERBATIM, withStandIns } from "./names.ts";
import type { ResolvedOptions } from "./parse-options.ts";
import { isPiece } from "./sources.ts";

/** A sentence that is passed over has no example. */
export interface Item {
  sentence: Sentence;
  example: Example | null;
}

export type Work = Item | TextPiece;

export interface Annotator {
  itemOf(sentence: Sentence): Item;
  jobFor(work: readonly Work[], asConllu: boolean): Job;
  /** In the order of the work. Pieces come back written only if their job asked for that. */
  finish(work: readonly Work[], result: JobResult): (Sentence | Written)[];
}

const isUnread = (comment: string): boolean => UNREAD_COMMENT.test(comment);

const namesOf = ({ words }: Sentence): Names =>
  words.filter(({ misc }) => misc.includes(VERBATIM)).map(({ id, form }) => [id - 1, form]);

export function createAnnotator(
  { keep, enhanced, onError, text, predict }: ResolvedOptions,
  calibrations: readonly Calibration[],
  subwordsOf: SubwordSplitter | null,
): Annotator {
  const flat = (sentence: Sentence, error: RootwardError): Sentence =>
    passedOver(keep.includes("deps") ? sentence : withoutGraph(sentence), error);

  function withTree(sentence: Sentence, prediction: Prediction): Sentence {
    const { fault } = prediction;
    if (fault) return flat(sentence, new RootwardError(fault.code, fault.message));
    restoreLemmas(prediction, namesOf(sentence));
    return annotated(sentence, prediction, keep, calibrations[predict.order - 1]);
  }

  return {
    itemOf(sentence) {
      // Words that were only guessed at must not come to look like a sound sentence.
      if (sentence.comments.some(isUnread) || (sentence.error !== undefined && onError === "keep"))
        return { sentence, example: null };
      try {
        const example = withStandIns(exampleOf(sentence, keep), namesOf(sentence));
        return { sentence, example: subwordsOf ? { ...example, subwords: subwordsOf(example.forms) } : example };
      } catch (error) {
        if (onError === "stop" || !isBadData(error)) throw error;
        return { sentence: flat(sentence, error), example: null };
      }
    },

    jobFor: (work, asConllu) => ({
      examples: work.flatMap((own) => (isPiece(own) ? [] : (own.example ?? []))),
      pieces: work.filter(isPiece),
      options: predict,
      reportsFaults: onError === "keep",
      text,
      asConllu: asConllu && !predict.confidence && !predict.alternatives && !enhanced,
    }),

    finish(work, { ofExamples, ofPieces }) {
      let [nextExample, nextPiece] = [0, 0];
      const results = work.flatMap((own): Sentence | Written | Sentence[] => {
        if (!isPiece(own)) return own.example ? withTree(own.sentence, ofExamples[nextExample++]) : own.sentence;
        const parsed = ofPieces[nextPiece++];
        if ("conllu" in parsed) return parsed;
        return sentencesIn(own, parsed.block, text.ranges).map((sentence, at) =>
          withTree(sentence, parsed.predictions[at]),
        );
      });
      return enhanced ? results.map((result) => enhance(result as Sentence)) : results;
    },
  };
}
