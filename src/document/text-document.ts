import type { Sentence, SourceLine } from "./sentence.ts";

/** In `text` a blank line ends a paragraph. In `paragraphs` each line is one, and in `lines` each line is a sentence. */
export const LAYOUTS = ["text", "paragraphs", "lines"] as const;
export type Layout = (typeof LAYOUTS)[number];

export const MARKUP_FORMATS = ["markdown", "html", "xml", "subtitles"] as const;
export type MarkupFormat = (typeof MARKUP_FORMATS)[number];

export const TEXT_FORMATS = [...LAYOUTS, ...MARKUP_FORMATS] as const;
export type TextFormat = Layout | MarkupFormat;

export const isLayout = (format: string): format is Layout => LAYOUTS.includes(format as Layout);

/** Raw text that is one document of several. */
export interface TextDocument {
  /** The text is whole, or comes in chunks that are cut anywhere. */
  text: string | AsyncIterable<string>;
  /** The id goes into the document's `# newdoc` comment. */
  id?: string | number;
  /** Each entry becomes a `# meta::key = value` comment. An entry `language` states the language of the text. */
  meta?: Readonly<Record<string, unknown>>;
  /** This format overrides the option `from` of the call. */
  from?: TextFormat;
  /** Messages name this place, where the document was read. */
  source?: SourceLine;
  /**
   * Says that the chunks come from a file. A pause between them is then never taken for a wait for an answer, so the
   * output does not depend on timing.
   */
  isStored?: boolean;
}

export const isSentence = (item: Sentence | TextDocument): item is Sentence => "words" in item;
