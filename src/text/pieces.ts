// Cuts a document's text, as it arrives, into pieces that any thread can split and parse without the rest.
import type { DocumentInfo, Sentence } from "../document/sentence.ts";
import type { TextDocument, TextLayout } from "../document/text-document.ts";
import { firstWordIn, withPlainSpaces } from "../document/white-space.ts";
import type { Origin } from "./origin.ts";
import { type Passage, PassageCutter } from "./passages.ts";

/** How much of a document comes before some text: UTF-16 units, code points and paragraphs. */
export type TextPosition = Record<"units" | "codePoints" | "paragraphs", number>;

export interface DocumentStart {
  from: TextLayout;
  /** The document's number, for the sentences' ids, and the comments that open it. */
  document: number;
  comments: readonly string[];
  /** Its id and metadata, if it has any. */
  about?: DocumentInfo;
  /** For a text that is the rest of a document, from the end of some paragraph. */
  position?: TextPosition;
}

/** Whole paragraphs, but that the first may be the end of a long one. */
export interface TextPiece extends DocumentStart {
  position: TextPosition;
  text: string;
  /** White space before a paragraph belongs to it, and any after the last belongs to its last token. */
  paragraphEnds: number[];
  /** For the end of a long paragraph, how many of its sentences came before. Null for a paragraph of ordinary length. */
  sentencesBefore: number | null;
  endsDocument: boolean;
  /** Whether a last token with nothing after it says so. The validator forbids that before another document. */
  mayEndGlued: boolean;
  /** For prose that was read from within a source. `position` then counts in the prose. */
  origin?: Origin;
}

/** A cutter is given no more at once, so that one long string does not become one long piece. */
export const CHUNK_LENGTH = 16_384;

/** Gives a piece's sentences, and where in its text the last one begins. */
export type Splitter = (piece: TextPiece) => { sentences: Sentence[]; lastStart: number };

export type Cutter = Pick<PieceCutter, "isHolding" | "push" | "release" | "end">;

export const codePointCount = (text: string): number =>
  text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);

/** Where a long paragraph's sentences end is known only once they are split, so that is done here, a passage at a time. */
export class PieceCutter {
  readonly #start: DocumentStart;
  readonly #split: Splitter;
  readonly #finish: (piece: TextPiece) => TextPiece;
  readonly #passages: PassageCutter;
  #position: TextPosition;
  /** What has come and is in no piece yet. */
  #text = "";
  #paragraphEnds: number[] = [];
  #sentencesBefore: number | null = null;
  #isInLongParagraph = false;

  constructor(start: DocumentStart, split: Splitter, finish = (piece: TextPiece): TextPiece => piece) {
    this.#start = start;
    this.#split = split;
    this.#finish = finish;
    this.#passages = new PassageCutter(start.from);
    this.#position = start.position ?? { units: 0, codePoints: 0, paragraphs: 0 };
  }

  /** Whether a finished paragraph is being kept back, to take any white space that ends the document. */
  get isHolding(): boolean {
    return this.#paragraphEnds.length > 0;
  }

  push(chunk: string): (TextPiece | Sentence)[] {
    const ready = this.#passages.push(chunk).flatMap((passage) => this.#add(passage));
    const count = this.#paragraphEnds.length - Number(!this.#passages.holdsWord);
    return count > 0 ? [...ready, this.#take(count, this.#paragraphEnds[count - 1])] : ready;
  }

  /** Gives up the paragraph that is being kept back, with the white space that has come after it. */
  release(): TextPiece {
    this.#text += this.#passages.flush().text;
    return this.#take(this.#paragraphEnds.length, this.#text.length);
  }

  end(): (TextPiece | Sentence)[] {
    const ready = this.#passages.end().flatMap((passage) => this.#add(passage));
    if (!this.isHolding) return ready;
    return [...ready, { ...this.#take(this.#paragraphEnds.length, this.#text.length), endsDocument: true }];
  }

  #add({ text, endsParagraph }: Passage): (TextPiece | Sentence)[] {
    const hasWord = firstWordIn(text) >= 0;
    if (endsParagraph || !hasWord) {
      this.#text += text;
      if (endsParagraph && (hasWord || this.#isInLongParagraph)) this.#paragraphEnds.push(this.#text.length);
      this.#isInLongParagraph &&= !endsParagraph;
      return [];
    }
    const count = this.#paragraphEnds.length;
    const earlier = count > 0 ? [this.#take(count, this.#paragraphEnds[count - 1])] : [];
    this.#text += text;
    this.#isInLongParagraph = true;
    this.#sentencesBefore ??= 0;
    // The next passage may continue the last sentence, which is therefore split again with it.
    const { sentences, lastStart } = this.#split(this.#pieceOf([this.#text.length], this.#text.length));
    sentences.pop();
    if (sentences.length > 0) this.#drop(lastStart, 0);
    this.#sentencesBefore += sentences.length;
    return [...earlier, ...sentences];
  }

  #pieceOf(paragraphEnds: number[], length: number): TextPiece {
    const own = { text: this.#text.slice(0, length), position: this.#position, sentencesBefore: this.#sentencesBefore };
    return this.#finish({ ...this.#start, ...own, paragraphEnds, endsDocument: false, mayEndGlued: true });
  }

  #take(count: number, length: number): TextPiece {
    const piece = this.#pieceOf(this.#paragraphEnds.splice(0, count), length);
    this.#drop(length, count);
    this.#sentencesBefore = null;
    return piece;
  }

  #drop(length: number, paragraphs: number): void {
    const before = this.#position;
    const codePoints = before.codePoints + codePointCount(this.#text.slice(0, length));
    this.#position = { units: before.units + length, codePoints, paragraphs: before.paragraphs + paragraphs };
    this.#text = this.#text.slice(length);
    this.#paragraphEnds = this.#paragraphEnds.map((end) => end - length);
  }
}

const oneLine = (text: string): string => withPlainSpaces(text).trim().toWellFormed().normalize("NFC");

/** A value that would not survive as plain text on one line is written as JSON. */
function valueText(value: unknown): string {
  if (typeof value === "string" && value !== "" && value === oneLine(value)) return value;
  const json = JSON.stringify(value) ?? "null";
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json === oneLine(json) ? json : json.replace(/[^ -~]/g, escaped);
}

export function documentComments({ id, meta = {} }: Pick<TextDocument, "id" | "meta">): string[] {
  return [
    id === undefined ? "# newdoc" : `# newdoc id = ${valueText(id)}`,
    ...Object.entries(meta).map(([key, value]) => `# meta::${oneLine(key)} = ${valueText(value)}`),
  ];
}
