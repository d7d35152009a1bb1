// The data of either parser: the labels that training showed, on any arc, on the root's, and on the others.
import * as z from "zod";
import { indexOf, type Matrix } from "../nn/matrix.ts";
import { frequent, labelList, lookupIn } from "../text/forms/vocabulary.ts";
import type { Example } from "./network.ts";

export const labelData = z.object({ deprels: labelList(), rootDeprels: labelList(), wordDeprels: labelList() });
export type LabelData = z.infer<typeof labelData>;

export interface Labels {
  readonly names: readonly string[];
  /** A label's class, or −1 if it is unknown or was never seen in training. */
  classOf(deprel: string | null): number;
  /** The classes that training saw on that kind of arc. */
  choices(fromRoot: boolean): readonly number[];
  /** The class among those `choices` that scores best in a row. Knowing the `highest` of all mostly spares the search. */
  best(scores: Matrix, row: number, fromRoot: boolean, highest?: number): number;
  /** Whether a given label rules out the root as head, or every other head. */
  allows(deprel: string | null, head: number): boolean;
  /** Whether a label cannot go with a head, in a treebank that labels all its roots `root`, as UD does. */
  contradicts(deprel: string | null, head: number): boolean;
}

export function collectLabels(examples: readonly Example[]): LabelData {
  const on = (kind: (head: number | null) => boolean): string[] =>
    frequent(examples.flatMap(({ heads, deprels }) => deprels.filter((_, word) => kind(heads[word]))));
  return {
    deprels: on(() => true),
    rootDeprels: on((head) => head === 0),
    wordDeprels: on((head) => head !== null && head > 0),
  };
}

const isRoot = (deprel: string): boolean => /^root(:|$)/i.test(deprel);

export function labelsOf({ deprels: names, rootDeprels, wordDeprels }: LabelData): Labels {
  const classOf = lookupIn(names);
  const [onRoot, onWord] = [rootDeprels, wordDeprels].map((seen) => (seen.length > 0 ? seen : names).map(classOf));
  if (names.length === 0 || [...onRoot, ...onWord].includes(-1)) throw new TypeError("The lists of labels disagree.");
  const goesOnWord = names.map((_, label) => onWord.includes(label));
  const marksRoots = rootDeprels.length > 0 && rootDeprels.every(isRoot) && !wordDeprels.some(isRoot);
  return {
    names,
    classOf,
    choices: (fromRoot) => (fromRoot ? onRoot : onWord),
    best(scores, row, fromRoot, highest = -1) {
      if (!fromRoot && highest >= 0 && goesOnWord[highest]) return highest;
      const first = indexOf(scores, row, 0);
      const choices = fromRoot ? onRoot : onWord;
      const { values } = scores;
      let best = choices[0];
      for (let choice = 1, top = values[first + best]; choice < choices.length; choice++) {
        if (!(values[first + choices[choice]] > top)) continue;
        best = choices[choice];
        top = values[first + best];
      }
      return best;
    },
    allows(deprel, head) {
      if (deprel === null) return true;
      const label = classOf(deprel);
      if (onRoot.includes(label) || onWord.includes(label)) return (head === 0 ? onRoot : onWord).includes(label);
      return (head === 0) === isRoot(deprel);
    },
    contradicts: (deprel, head) => deprel !== null && marksRoots && (head === 0) !== isRoot(deprel),
  };
}
