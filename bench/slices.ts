// One pass over a file that gives both its parses and, slice by slice, the speed.
import type { Sentence } from "../src/document/sentence.ts";
import { type Side, wordsPerSecond } from "./rounds.ts";
import { countWords } from "./treebank.ts";

export interface SlicedRun {
  /** Each round parses the next slice. The warm-up parses the first as well. */
  readonly side: Side;
  /** Complete once every round has run. */
  readonly parsed: Sentence[];
}

export function inSlices(
  sentences: readonly Sentence[],
  rounds: number,
  parse: (slice: Sentence[]) => Sentence[],
): SlicedRun {
  if (sentences.length < rounds) throw new RangeError(`${rounds} rounds need as many sentences. Lower --rounds.`);
  const parsed: Sentence[] = [];
  const edge = (slice: number): number => Math.round((slice * sentences.length) / rounds);
  function side(round: number): Promise<number> {
    const slice = sentences.slice(edge(Math.max(0, round - 1)), edge(Math.max(1, round)));
    return wordsPerSecond(countWords(slice), () => {
      const results = parse(slice);
      if (round > 0) parsed.push(...results);
    });
  }
  return { side, parsed };
}
