// Reading CoNLL-U with care costs far more than matching, and most sentences do not match. So a sentence in the
// plainest form is first tried as it lies. Only one that matches, or is at all unusual, goes to the reader.
import { type Sentence, sentenceOf, type Word } from "../../document/sentence.ts";
import { parseFeats } from "../../formats/feats.ts";

/** A cell that the reader would leave as it is: it has no space, and no quoting by a spreadsheet. */
const CELL = String.raw`("|[^\0- "][^\0- ]*)`;
const rowOf = (...cells: string[]): RegExp => RegExp(String.raw`${cells.join("\t")}\r?\n`, "y");
const WORD_ROW = rowOf(
  String.raw`([1-9]\d*)`,
  CELL,
  CELL,
  CELL,
  CELL,
  CELL,
  String.raw`(0|[1-9]\d{0,8})`,
  CELL,
  CELL,
  CELL,
);
const TOKEN_ROW = rowOf(String.raw`([1-9]\d*)-([1-9]\d*)`, CELL, "_", "_", "_", CELL, "_", "_", "_", CELL);
/** The reader must see each document open, since later sentences belong to it. */
const COMMENTS = /(?:#(?!\s*newdoc)[^\0\r\n]*\r?\n)*/y;
const BLANK_LINE = /\r?\n/y;
const NEXT_BLANK_LINE = /\n\r?\n|$/g;

const optional = (cell: string): string | null => (cell === "_" ? null : cell);

/** Its features and MISC are taken apart only if the pattern asks for them. */
class SkimmedWord implements Word {
  id: number;
  form: string;
  lemma: string | null;
  upos: string | null;
  xpos: string | null;
  head: number;
  deprel: string | null;
  deps: string | null;
  #feats: string | Word["feats"];
  readonly #misc: string;

  constructor(row: RegExpExecArray) {
    this.id = Number(row[1]);
    this.form = row[2];
    this.lemma = optional(row[3]);
    this.upos = optional(row[4]);
    this.xpos = optional(row[5]);
    this.#feats = row[6];
    this.head = Number(row[7]);
    this.deprel = optional(row[8]);
    this.deps = optional(row[9]);
    this.#misc = row[10];
  }

  get feats(): Word["feats"] {
    if (typeof this.#feats === "string") this.#feats = parseFeats(this.#feats);
    return this.#feats;
  }

  get misc(): string[] {
    return optional(this.#misc)?.split("|") ?? [];
  }
}

/** The words of the sentence that begins at `start`, and where the next begins; or null if it is not plain. */
function skimSentence(text: string, start: number): { words: Word[]; end: number } | null {
  let end = start;
  function take(expression: RegExp): RegExpExecArray | null {
    expression.lastIndex = end;
    const found = expression.exec(text);
    if (found) end = expression.lastIndex;
    return found;
  }

  const words: Word[] = [];
  let lastInToken = 0;
  for (take(COMMENTS); ; ) {
    const row = take(WORD_ROW);
    if (row) {
      if (words.push(new SkimmedWord(row)) !== Number(row[1])) return null;
      continue;
    }
    const token = take(TOKEN_ROW);
    if (!token) return words.length >= Math.max(1, lastInToken) && take(BLANK_LINE) ? { words, end } : null;
    const [first, last] = [Number(token[1]), Number(token[2])];
    if (first !== words.length + 1 || first <= lastInToken || last < first) return null;
    lastInToken = last;
  }
}

export function lineCount(text: string): number {
  const lineEnd = text.includes("\n") ? "\n" : "\r";
  let count = 0;
  for (let at = text.indexOf(lineEnd); at >= 0; at = text.indexOf(lineEnd, at + 1)) count++;
  return count;
}

export interface Skimmed {
  /** What is left for the reader. Lines are counted from 0. */
  passages: { text: string; line: number }[];
  /** How many sentences were left out. Each had a tree. */
  skipped: number;
}

/** Leaves out the sentences that are faultless and not wanted. `isWanted` is given only their words. */
export function skim(text: string, isWanted: (sentence: Sentence) => boolean): Skimmed {
  // A header may put the columns in another order, and a lone carriage return ends a line too.
  if (text.includes("global.columns") || (text.includes("\r") && /\r(?!\n)/.test(text)))
    return { passages: [{ text, line: 0 }], skipped: 0 };
  const skimmed: Skimmed = { passages: [], skipped: 0 };
  let [line, counted, passageStart, followsPlain] = [0, 0, 0, true];
  function endPassage(end: number): void {
    if (end === passageStart) return;
    line += lineCount(text.slice(counted, passageStart));
    counted = passageStart;
    skimmed.passages.push({ text: text.slice(passageStart, end), line });
  }

  for (let start = 0; start < text.length; ) {
    const plain = skimSentence(text, start);
    // What is not plain may be comments that a stray blank line has parted from these words.
    if (plain && followsPlain && !isWanted({ ...sentenceOf([]), words: plain.words })) {
      endPassage(start);
      passageStart = plain.end;
      skimmed.skipped++;
    }
    followsPlain = plain !== null;
    start = plain?.end ?? afterBlankLine(text, start);
  }
  endPassage(text.length);
  return skimmed;
}

function afterBlankLine(text: string, start: number): number {
  NEXT_BLANK_LINE.lastIndex = start;
  NEXT_BLANK_LINE.test(text);
  return NEXT_BLANK_LINE.lastIndex;
}
