// A paragraph with its place in a document. Any thread can split and parse it without the rest of the text.
import type { DocumentInfo } from "../document/sentence.ts";
import type { Layout } from "../document/text-document.ts";
import { firstWordIn } from "../document/white-space.ts";
import type { Origin } from "./origin.ts";
import { type Passage, PassageCutter } from "./passages.ts";

/** How much of a document comes before some text: UTF-16 units, code points and paragraphs. */
export type TextPosition = Record<"units" | "codePoints" | "paragraphs", number>;

export const START: TextPosition = { units: 0, codePoints: 0, paragraphs: 0 };

export const codePointCount = (text: string): number =>
  text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);

export const positionAfter = (before: TextPosition, text: string, paragraphs: number): TextPosition => ({
  units: before.units + text.length,
  codePoints: before.codePoints + codePointCount(text),
  paragraphs: before.paragraphs + paragraphs,
});

export interface DocumentHeader {
  layout: Layout;
  /** Documents are numbered from 1, for their sentences' ids. */
  number: number;
  /** The document's first sentence gets these comments. */
  comments: readonly string[];
  about: DocumentInfo | undefined;
}

/** A paragraph is plain data, so that it can be posted to a worker. It may be only a part of a long or mixed one. */
export interface Paragraph {
  document: DocumentHeader;
  /** White space before a paragraph belongs to it, and so does any that ends the document. */
  text: string;
  position: TextPosition;
  /** For a part of a paragraph, this counts the sentences of the parts before it. It is null for a whole one. */
  sentencesBefore: number | null;
  endsDocument: boolean;
  /** UD's validator forbids `SpaceAfter=No` before another document, so a last token may say it only if this is true. */
  mayEndGlued: boolean;
  /** Prose that was read from within markup has an origin, and `position` then counts in the prose. */
  origin: Origin | undefined;
  language: string | null;
  /** Whether the first sentence names the language in a comment. */
  isLabelled: boolean;
}

export interface ParagraphText extends Passage {
  endsDocument: boolean;
}

/**
 * Cuts text into paragraphs, and a long one into passages, so that no white space is left without a word to hold it.
 * White space that ends the document goes to the last paragraph, which therefore waits until another word has come.
 */
export class ParagraphCutter {
  readonly #passages: PassageCutter;
  #finished: string | null = null;
  #space = "";
  #isInParagraph = false;

  constructor(layout: Layout) {
    this.#passages = new PassageCutter(layout);
  }

  /** This is the white space that has come since a paragraph that is waiting, or null if none is. */
  get spaceAfterWaiting(): string | null {
    return this.#finished === null ? null : this.#space + this.#passages.rest;
  }

  push(chunk: string): ParagraphText[] {
    const ready = this.#passages.push(chunk).flatMap((passage) => this.#add(passage));
    return firstWordIn(this.#passages.rest) >= 0 ? [...ready, ...this.#takeFinished()] : ready;
  }

  /** Gives up the paragraph that is waiting, with the white space that has come after it. */
  release(): ParagraphText[] {
    if (this.#finished === null) return [];
    this.#finished += this.#space + this.#passages.flush().text;
    this.#space = "";
    return this.#takeFinished();
  }

  end(): ParagraphText[] {
    const ready = this.#passages.end().flatMap((passage) => this.#add(passage));
    return [...ready, ...this.release().map((last) => ({ ...last, endsDocument: true }))];
  }

  #add({ text, endsParagraph }: Passage): ParagraphText[] {
    if (firstWordIn(text) < 0 && !(endsParagraph && this.#isInParagraph)) {
      this.#space += text;
      return [];
    }
    const [ready, whole] = [this.#takeFinished(), this.#space + text];
    this.#space = "";
    this.#isInParagraph = !endsParagraph;
    if (endsParagraph) this.#finished = whole;
    else ready.push({ text: whole, endsParagraph, endsDocument: false });
    return ready;
  }

  #takeFinished(): ParagraphText[] {
    const text = this.#finished;
    this.#finished = null;
    return text === null ? [] : [{ text, endsParagraph: true, endsDocument: false }];
  }
}
