// A mark that training rarely or never showed is read as a better known one of its Unicode class.
import { frequent } from "./vocabulary.ts";

/** Letters have no stand-ins, and of ASCII only the backtick has one. This lists the commonest, as \p{L} is slow. */
const UNUSUAL = /[^ -_a-~À-ÖØ-öø-ʯЀ-ҁぁ-ゖァ-ヺ一-鿿가-힣]/;
const APOSTROPHES = /[´`ʼʹ′‛＇]/gu;
const EMOJI = /\p{Extended_Pictographic}|\p{Regional_Indicator}|\p{Emoji_Modifier}/u;

/** A mark belongs to the first class that matches it. The stand-ins of a class come in order of preference. */
const CLASSES: readonly [members: RegExp, standIns: string[]][] = [
  [/[‐‑−﹣－]/u, ["-"]],
  [/[\p{Pd}―]/u, ["—", "-"]],
  [/\p{Sc}/u, ["$"]],
  [/[？؟⁇⁈⁉‽፧]/u, ["?"]],
  [/[！‼]/u, ["!"]],
  [/\p{Sentence_Terminal}/u, ["。", "."]],
  [/\p{Terminal_Punctuation}/u, [","]],
  [/\p{Quotation_Mark}/u, ['"']],
  [/\p{Ps}/u, ["("]],
  [/\p{Pe}/u, [")"]],
  [/\p{Nd}/u, ["0"]],
  [/[©®™]/u, ["•"]],
  [EMOJI, ["☺"]],
  [/[\p{So}\p{Sm}•‣⁃†‡§¶]/u, ["•"]],
];

/** A mark outside ASCII, with the joiners and selectors that make it one grapheme. */
const MARK = /\p{Regional_Indicator}{2}|[^\p{L}\p{M}\s!-~](?:[\ufe0f\p{Emoji_Modifier}]|\u200d\P{L})*/gu;

/** A mark must be seen this often, and once in so many words, to be read as itself. */
const COMMON = { count: 20, words: 10_000 };

/** The marks that need no stand-in. */
export function collectMarks(forms: readonly string[]): string[] {
  const unusual = forms.filter((form) => UNUSUAL.test(form));
  const marks = unusual.flatMap((form) => [...(form.match(MARK) ?? []), ...(form.match(/[`ʼʹ]/g) ?? [])]);
  return frequent(marks, Math.max(COMMON.count, forms.length / COMMON.words));
}

export interface StandIns {
  /** Mends accents and primes that were typed for apostrophes. The length stays as it is. */
  withApostrophes(form: string): string;
  /** Mends apostrophes, and puts a stand-in for every other rare mark. */
  withStandIns(form: string): string;
}

/**
 * `marks` are those that are read as themselves, and null says that all are. A reader with an `alphabet` takes the first
 * stand-in that it knows. The segmenter has no alphabet, because it is trained on the first stand-in of each class.
 */
export function standInsFor(marks: readonly string[] | null, alphabet?: readonly string[]): StandIns {
  if (!marks) return { withApostrophes: (form) => form, withStandIns: (form) => form };
  const [common, known] = [new Set(marks), new Set([...marks, ...(alphabet ?? [])])];

  function standInFor(mark: string): string {
    if (known.has(mark)) return mark;
    const standIns = CLASSES.find(([members]) => members.test(mark))?.[1] ?? [];
    return standIns.find((standIn) => !alphabet || known.has(standIn)) ?? mark;
  }

  const withApostrophes = (form: string): string =>
    UNUSUAL.test(form) ? form.replace(APOSTROPHES, (mark) => (common.has(mark) ? mark : "'")) : form;
  const withStandIns = (form: string): string =>
    UNUSUAL.test(form) ? withApostrophes(form).replace(MARK, standInFor) : form;
  return { withApostrophes, withStandIns };
}
