// What the drawings share: which arcs there are, how they stack, and text that is safe to show.
import { checkTree } from "../../document/check-tree.ts";
import { textOfTokens } from "../../document/metadata.ts";
import type { Sentence, Word } from "../../document/sentence.ts";

export interface Arc {
  word: Word;
  /** The id of the head, and the lower and the higher of the ids at the two ends. */
  head: number;
  left: number;
  right: number;
  /** Levels count from 1. An arc is above all that it covers, and on another level than any that it crosses. */
  level: number;
}

/** The words to draw attention to, by id, each with a note that may be empty. */
export type Marks = ReadonlyMap<number, string>;

/** An arc that is less likely than this to be right is drawn as doubtful. */
export const DOUBTFUL = 0.8;

/** The arcs between words. A partial tree has fewer, and heads that allow no tree are an error. */
export function arcsOf(sentence: Sentence): Arc[] {
  if (sentence.words.length > 0) checkTree(sentence, { partial: true, severalRoots: true });
  const arcs = sentence.words.flatMap((word): Arc[] => {
    const { id, head } = word;
    return head ? [{ word, head, left: Math.min(id, head), right: Math.max(id, head), level: 0 }] : [];
  });
  // The skyline holds the highest level so far above the gap after each word.
  const skyline = new Int32Array(sentence.words.length + 1);
  for (const arc of arcs.toSorted((a, b) => a.right - a.left - (b.right - b.left))) {
    arc.level = 1 + skyline.subarray(arc.left, arc.right).reduce((a, b) => Math.max(a, b));
    skyline.fill(arc.level, arc.left, arc.right);
  }
  return arcs;
}

/** The chance that both head and label are right, from a parse or from the MISC column that it wrote. */
export function confidenceOf({ confidence, misc }: Word): number | null {
  if (confidence) return confidence.head * confidence.deprel;
  if (misc.length < 2) return null;
  const [head, deprel] = ["HeadConfidence=", "DeprelConfidence="].map((name) =>
    Number(misc.find((entry) => entry.startsWith(name))?.slice(name.length)),
  );
  return Number.isFinite(head * deprel) ? head * deprel : null;
}

export const percentage = (chance: number): string => `${Math.round(100 * chance)}%`;

const RIGHT_TO_LEFT_SCRIPTS = ["Arabic", "Hebrew", "Syriac", "Thaana", "Nko", "Adlam", "Samaritan", "Mandaic"];
const RIGHT_TO_LEFT = RegExp(`[${RIGHT_TO_LEFT_SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}]`, "u");

export const isRightToLeft = (text: string): boolean => RIGHT_TO_LEFT.test(text);

/** Keeps a terminal that reorders text from moving the columns around a right-to-left word. */
export const isolated = (text: string): string => (isRightToLeft(text) ? `\u2068${text}\u2069` : text);

export function runsRightToLeft({ words }: Sentence): boolean {
  const lettered = words.filter(({ form }) => /\p{L}/u.test(form));
  return 2 * lettered.filter(({ form }) => isRightToLeft(form)).length > lettered.length;
}

const UNSHOWABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069\ufffe\uffff]/gu;
const codeOf = (unit: string): string => `<U+${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`;

/** Control characters, and those that reorder the text around them, are spelt out. */
export const shown = (text: string): string =>
  /^[ -~]*$/.test(text) ? text : text.toWellFormed().replace(UNSHOWABLE, codeOf);

export const captionOf = (sentence: Sentence): string => shown(sentence.text ?? textOfTokens(sentence));
