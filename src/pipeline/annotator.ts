// The calling thread's share of parsing: what to ask of a network, and what to make of its answer.
import { RootwardError } from "../document/errors.ts";
import type { Sentence } from "../document/sentence.ts";
import { isBadData, passedOver, UNREAD_COMMENT } from "../formats/passed-over.ts";
import type { Example, Prediction } from "../models/network.ts";
import type { SubwordSplitter } from "../models/transformer/subwords.ts";
import type { Calibration } from "./calibration.ts";
import { annotated, exampleOf, withoutGraph } from "./examples.ts";
import type { ResolvedOptions } from "./parse-options.ts";
import type { ParsingTasks } from "./predictor.ts";

/** A sentence that is passed over has no example. */
export interface Item {
  sentence: Sentence;
  example: Example | null;
}

export interface Annotator {
  itemOf(sentence: Sentence): Item;
  requestFor(items: readonly Item[]): Parameters<ParsingTasks["predict"]>[0];
  finish(items: readonly Item[], predictions: readonly Prediction[]): Sentence[];
}

const isUnread = (comment: string): boolean => UNREAD_COMMENT.test(comment);

export function createAnnotator(
  { keep, onError, predict }: ResolvedOptions,
  calibrations: readonly Calibration[],
  split: SubwordSplitter | null,
): Annotator {
  const flat = (sentence: Sentence, error: RootwardError): Sentence =>
    passedOver(keep.includes("deps") ? sentence : withoutGraph(sentence), error);

  return {
    itemOf(sentence) {
      // Words that were only guessed at must not come to look like a sound sentence.
      if (sentence.comments.some(isUnread) || (sentence.error !== undefined && onError === "keep"))
        return { sentence, example: null };
      try {
        const example = exampleOf(sentence, keep);
        return { sentence, example: split ? { ...example, subwords: split(example.forms) } : example };
      } catch (error) {
        if (onError === "stop" || !isBadData(error)) throw error;
        return { sentence: flat(sentence, error), example: null };
      }
    },

    requestFor: (items) => ({
      examples: items.flatMap(({ example }) => example ?? []),
      options: predict,
      reportsFaults: onError === "keep",
    }),

    finish(items, predictions) {
      let next = 0;
      return items.map(({ sentence, example }) => {
        if (!example) return sentence;
        const prediction = predictions[next++];
        const { fault } = prediction;
        if (fault) return flat(sentence, new RootwardError(fault.code, fault.message));
        return annotated(sentence, prediction, keep, calibrations[predict.order - 1]);
      });
    },
  };
}
