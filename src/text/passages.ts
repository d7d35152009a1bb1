// Cuts raw text into paragraphs, and a long paragraph into passages. Where the chunks of a stream end changes nothing.
import type { Layout } from "../document/text-document.ts";
import { firstWordIn, isSpace } from "../document/white-space.ts";

/** Passages in a row spell the text exactly, white space included. */
export interface Passage {
  text: string;
  endsParagraph: boolean;
}

const MAX_PASSAGE_LENGTH = 32_768;

/** A form feed is no line break, because text from a PDF has one in mid-sentence, after each page's last line. */
const LINE_BREAK = String.raw`(?:\r{0,2}\n|\r(?!\r?\n)|[\v\x85\u2028])`;
/** No character may fit both branches, or a run of it would take exponential time to rule out. */
const BLANK = String.raw`(?:[^\S\n\r\v\u2028\u2029\ufeff]|\p{Default_Ignorable_Code_Point})*`;
const ANY_BREAK = RegExp(`${LINE_BREAK}|\u2029`, "u");
const PARAGRAPH_END: Record<Layout, RegExp> = {
  text: RegExp(`${LINE_BREAK}${BLANK}${LINE_BREAK}|\u2029`, "u"),
  paragraphs: ANY_BREAK,
  lines: ANY_BREAK,
};

export const hasLineBreak = (text: string): boolean => ANY_BREAK.test(text);

/** A paragraph runs up to the end of the break that closes it. Further white space belongs to the next. */
export class PassageCutter {
  readonly #paragraphEnd: RegExp;
  #rest = "";
  #isInParagraph = false;
  #endsInCarriageReturn = false;

  constructor(layout: Layout) {
    this.#paragraphEnd = PARAGRAPH_END[layout];
  }

  /** This text has come, and is in no passage yet. */
  get rest(): string {
    return this.#rest;
  }

  /** Gives up what has come since the last passage. */
  flush(): Passage {
    return this.#take(this.#rest.length, false);
  }

  push(chunk: string): Passage[] {
    this.#rest += chunk;
    const mayEnd = this.#endsInCarriageReturn || hasLineBreak(chunk) || this.#rest.length > MAX_PASSAGE_LENGTH;
    if (chunk !== "") this.#endsInCarriageReturn = chunk.endsWith("\r");
    return mayEnd ? this.#cut(false) : [];
  }

  end(): Passage[] {
    return [...this.#cut(true), this.#take(this.#rest.length, true)];
  }

  #cut(isFinal: boolean): Passage[] {
    const passages: Passage[] = [];
    for (;;) {
      const isLong = this.#rest.length > MAX_PASSAGE_LENGTH;
      const view = isLong ? this.#rest.slice(0, MAX_PASSAGE_LENGTH) : this.#rest;
      const from = this.#isInParagraph ? 0 : firstWordIn(view);
      const match = from < 0 ? null : this.#paragraphEnd.exec(view.slice(from));
      const end = match ? from + match.index + match[0].length : -1;
      // What follows carriage returns decides how many line breaks they are.
      const isUndecided = match?.[0].endsWith("\r") && /^\r?$/.test(view.slice(end)) && (isLong || !isFinal);
      if (match && !isUndecided) passages.push(this.#take(end, true));
      else if (isLong) passages.push(this.#take(gentlestCut(view), false));
      else return passages;
    }
  }

  #take(length: number, endsParagraph: boolean): Passage {
    const text = this.#rest.slice(0, length);
    this.#rest = this.#rest.slice(length);
    this.#isInParagraph = !endsParagraph && (this.#isInParagraph || firstWordIn(text) >= 0);
    return { text, endsParagraph };
  }
}

/** A long paragraph is cut after its last whole word, or failing that before its last grapheme. */
function gentlestCut(text: string): number {
  for (let at = text.length - 1; at > text.length / 2; at--) if (isSpace(text[at]) && !isSpace(text[at - 1])) return at;
  const whole = text.replace(/[\ud800-\udbff]$/, "");
  return new Intl.Segmenter("und").segment(whole).containing(whole.length - 1)?.index || whole.length;
}
