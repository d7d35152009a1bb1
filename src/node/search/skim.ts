// Reading CoNLL-U in full costs far more than matching, and most sentences do not match. So the pattern is first tried
// on the rows of each sentence that needs no cleaning. Only one that matches, or is at all unusual, is read in full.
import { type Sentence, sentenceOf } from "../../document/sentence.ts";
import { addFullRow, checkLastToken } from "../../formats/conllu-rows.ts";

/** A cell that needs no cleaning: it has no space at either end, and no quoting by a spreadsheet. */
const CELL = String.raw`(?:"|[^\0- "][^\0-\x1f]*(?<! ))`;
/** The match is the first cell alone, and the groups are the other nine, so the result is the array of the cells. */
const PLAIN_ROW = RegExp(String.raw`${CELL}(?=${`\t(${CELL})`.repeat(9)}\r?\n)`, "y");
/** A sentence that opens a document or states a language is never left out, since that holds for later ones too. */
const COMMENTS = /(?:#(?!\s*(?:newdoc|language))[^\0\r\n]*\r?\n)*/y;
const BLANK_LINE = /\r?\n/y;
const AFTER_ROW = /(?<=\n\d[^\n]*\n\r?\n)/y;
const NEXT_BLANK_LINE = /\n\r?\n|$/g;
/** A skimmed sentence with a fault is read again in full, so no fault is ever reported at this place. */
const NOWHERE = { file: "", line: 0 };

/** The sentence at `start`, without its comments, and where the next begins. It must be plain and have a tree. */
function skimSentence(text: string, start: number): { sentence: Sentence; end: number } | null {
  let isFaulty = false;
  function onFault(): void {
    isFaulty = true;
  }

  const sentence = sentenceOf([]);
  let end = endOfMatch(COMMENTS, text, start);
  for (; ; end = text.indexOf("\n", end) + 1) {
    PLAIN_ROW.lastIndex = end;
    const cells = PLAIN_ROW.exec(text);
    if (!cells) break;
    addFullRow(sentence, cells, NOWHERE, onFault);
  }
  end = endOfMatch(BLANK_LINE, text, end);
  checkLastToken(sentence, NOWHERE, onFault);
  const hasTree = typeof sentence.words[0]?.head === "number";
  return !isFaulty && hasTree && end > 0 ? { sentence, end } : null;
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

/** Leaves out the sentences that are faultless and not wanted. `isWanted` is not given their comments. */
export function skim(text: string, isWanted: (sentence: Sentence) => boolean): Skimmed {
  // A header may put the columns in another order, and a lone carriage return ends a line too.
  if (text.includes("global.columns") || (text.includes("\r") && /\r(?!\n)/.test(text)))
    return { passages: [{ text, line: 0 }], skipped: 0 };
  const skimmed: Skimmed = { passages: [], skipped: 0 };
  let [line, counted, passageStart, followsRow] = [0, 0, 0, true];
  function endPassage(end: number): void {
    if (end === passageStart) return;
    line += lineCount(text.slice(counted, passageStart));
    counted = passageStart;
    skimmed.passages.push({ text: text.slice(passageStart, end), line });
  }

  for (let start = 0; start < text.length; ) {
    const plain = skimSentence(text, start);
    // Comments above a stray blank line belong to these words, and must not be read without them.
    if (plain && followsRow && !isWanted(plain.sentence)) {
      endPassage(start);
      passageStart = plain.end;
      skimmed.skipped++;
    }
    start = plain?.end ?? endOfMatch(NEXT_BLANK_LINE, text, start);
    followsRow = plain !== null || endOfMatch(AFTER_ROW, text, start) > 0;
  }
  endPassage(text.length);
  return skimmed;
}

/** Where the first match from `start` on ends, or 0 if there is none. */
function endOfMatch(expression: RegExp, text: string, start: number): number {
  expression.lastIndex = start;
  expression.test(text);
  return expression.lastIndex;
}
