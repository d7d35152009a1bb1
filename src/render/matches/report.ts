import type { Sentence } from "../../document/sentence.ts";
import type { Match } from "../../trees/patterns/pattern.ts";

export interface Hit {
  match: Match;
  sentence: Sentence;
  file: string;
  /** The comments above the first sentence of its document that describe the document. */
  documentLines: readonly string[];
}

/** One way to show the results of a search. Any thread may describe a hit, but one writes the items, in order. */
export interface Report<Item = unknown> {
  describe(hit: Hit): Item;
  write(items: readonly Item[]): string;
  end?(): string;
}
