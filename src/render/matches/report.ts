import type { Sentence } from "../../document/sentence.ts";
import type { Match } from "../../trees/patterns/pattern.ts";

export interface Hit {
  match: Match;
  sentence: Sentence;
  file: string;
  /** The comments on its document and its language that hold for the sentence, wherever above it they stood. */
  standing: readonly string[];
}

/** One way to show the results of a search. Any thread may describe a hit, but one writes the items, in order. */
export interface MatchReport<Item = unknown> {
  describe(hit: Hit): Item;
  write(items: readonly Item[]): string;
  end?(): string;
}
