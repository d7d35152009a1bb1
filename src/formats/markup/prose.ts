// What every kind of marked-up source is reduced to: stretches of prose, each with its place in the source.
import type { MarkupFormat } from "../../document/text-document.ts";

/** The source from `start` up to `end` reads as `text`. If the two are as long, they correspond unit by unit. */
export interface Stretch {
  text: string;
  start: number;
  end: number;
  /** The text is one token, which is parsed as a name whatever it spells. */
  isName?: boolean;
  notes?: Notes;
}

/** Comments for a sentence whose first token is in a stretch, and for one whose last is. */
export type Notes = Record<"first" | "last", readonly string[]>;

/** Takes stretches in the order of the source. What no stretch covers is passed over. */
export type ProseSink = (stretch: Stretch) => void;

/** As the text of a stretch, this ends a paragraph in every layout. */
export const BLOCK_END = "\n\n";

export interface ReadingOptions {
  /** In HTML and XML, read only what is inside the elements that these selectors match, such as `article` or `div.post`. */
  elements?: readonly string[];
  /** In HTML and XML, pass over the elements that these selectors match. */
  skipElements?: readonly string[];
  /** In plain text, join the words that were hyphenated at a line's end. */
  dehyphenate?: boolean;
  /** In plain text, pass over the underscores of `_emphasis_`. */
  skipEmphasis?: boolean;
}

export interface ReadingContext extends ReadingOptions {
  /** The source's name in messages. */
  file: string;
  isKnownWord(word: string): boolean;
}

/** Takes one source, in chunks that are cut anywhere. */
export interface Reading {
  push(chunk: string): void;
  end(): void;
  /** The pipeline calls this after `end` if the source gave no word. The result is a whole sentence with the likely cause and the remedy. */
  whyEmpty?(): string;
}

export type ProseReader = (sink: ProseSink, context: ReadingContext) => Reading;

/** The reader of each format. The one called `typeset` reads plain text under `dehyphenate` or `skipEmphasis`. */
export type ProseReaders = Partial<Record<MarkupFormat | "typeset", ProseReader>>;
