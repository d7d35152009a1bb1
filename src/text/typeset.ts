// Plain text as it comes from a PDF or Project Gutenberg, with words broken at lines' ends and `_emphasis_`.
import type { ProseReader } from "../formats/markup/prose.ts";
import { type Passage, PassageCutter } from "./passages.ts";

const HYPHEN = String.raw`[-\u00ad\u2010¬]`;
const LETTERS = String.raw`[\p{L}\p{M}]{1,60}`;
/** A blank line may lie between the two halves only at the end of a page. */
const WRAP = String.raw`[ \t]*(?:\s{0,8}\f\s{0,8}|\r{0,2}\n|\r)[ \t]*`;
const BROKEN_WORD = RegExp(`(${HYPHEN})(?<=(${LETTERS}).)${WRAP}(?=(${LETTERS}))`, "gu");
const OPEN_END = RegExp(String.raw`${LETTERS}${HYPHEN}\s*$`, "u");
const OPEN_END_LENGTH = 100;

const EMPHASIS = /(?<!_)(_{1,2})(?=[^\s_])[^_]*[^\s_]\1(?!_)/g;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

type Range = [start: number, end: number];

/** The line breaks inside words, each with its hyphen unless the word is a compound such as "well-known". */
function* wrapsIn(text: string, isKnownWord: (word: string) => boolean): Iterable<Range> {
  for (const { index, 0: wrap, 1: hyphen, 2: head, 3: tail } of text.matchAll(BROKEN_WORD)) {
    const changesCase = /^\p{Lu}/u.test(tail) !== /^\p{Lu}{2,}$/u.test(head);
    const isCompound = !isKnownWord(head + tail) && (changesCase || (isKnownWord(head) && isKnownWord(tail)));
    yield [index + Number(isCompound && /[-\u2010]/.test(hyphen)), index + wrap.length];
  }
}

/** Underscores with a letter on the outside of both, as in `snake_case_name`, mark nothing. */
function* emphasisMarksIn(text: string): Iterable<Range> {
  const pattern = RegExp(EMPHASIS);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const [start, end, { length }] = [match.index, pattern.lastIndex, match[1]];
    if (WORD_CHARACTER.test(text[start - 1] ?? "") && WORD_CHARACTER.test(text[end] ?? ""))
      pattern.lastIndex = start + 1;
    else yield* [[start, start + length] as Range, [end - length, end] as Range];
  }
}

export const typeset: ProseReader = (sink, { dehyphenate, skipEmphasis, isKnownWord }) => {
  const cutter = new PassageCutter("text");
  /** `held` is the first half of a word whose second half may open the next passage, and `offset` is where it starts. */
  let [held, offset] = ["", 0];

  function read(text: string): void {
    const gaps = [...(dehyphenate ? wrapsIn(text, isKnownWord) : []), ...(skipEmphasis ? emphasisMarksIn(text) : [])];
    let from = 0;
    for (const [start, end] of [...gaps.sort(([a], [b]) => a - b), [text.length, text.length]]) {
      sink({ text: text.slice(from, start), start: offset + from, end: offset + start });
      from = end;
    }
    offset += text.length;
  }

  function readPassage(passage: Passage): void {
    const text = held + passage.text;
    held = (dehyphenate && OPEN_END.exec(text.slice(-OPEN_END_LENGTH))?.[0]) || "";
    read(text.slice(0, text.length - held.length));
  }

  return {
    push: (chunk) => cutter.push(chunk).forEach(readPassage),
    end() {
      cutter.end().forEach(readPassage);
      read(held);
    },
  };
};
