import type { Sentence, SourceLine } from "./sentence.ts";

/** In `text` a blank line ends a paragraph. In `paragraphs` each line is one, and in `lines` each line is a sentence. */
export const TEXT_LAYOUTS = ["text", "paragraphs", "lines"] as const;
export type TextLayout = (typeof TEXT_LAYOUTS)[number];

export const MARKUP_FORMATS = ["markdown", "html", "xml", "subtitles"] as const;
export type MarkupFormat = (typeof MARKUP_FORMATS)[number];

export const TEXT_FORMATS = [...TEXT_LAYOUTS, ...MARKUP_FORMATS] as const;
export type TextFormat = TextLayout | MarkupFormat;

export const isLayout = (format: string): format is TextLayout => TEXT_LAYOUTS.includes(format as TextLayout);

/** Raw text that is one document of several. */
export interface TextDocument {
  /** Whole, or in chunks that are cut anywhere. */
  text: string | AsyncIterable<string>;
  /** Goes into its `# newdoc` comment. */
  id?: string | number;
  /** Each entry becomes a `# meta::key = value` comment. */
  meta?: Readonly<Record<string, unknown>>;
  /** Overrides the option of the same name. */
  from?: TextFormat;
  /** Where it was read, for messages. */
  source?: SourceLine;
  /**
   * Says that the chunks come from a file. A pause between them is then never taken for a wait for an answer, so the
   * output does not depend on timing.
   */
  isStored?: boolean;
}

export const isSentence = (item: Sentence | TextDocument): item is Sentence => "words" in item;
