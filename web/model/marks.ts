// What a person has decided about a sentence. It is written in the sentence's own MISC column and comments, so it
// follows the words when they are renumbered, and a download holds all of it.
import type { Sentence, Word } from "../../src/document/sentence.ts";
import { formatFeats } from "../../src/formats/feats.ts";

export const CELLS = ["head", "deprel", "upos", "xpos", "feats", "lemma"] as const;
export type Cell = (typeof CELLS)[number];

/** A cell as CoNLL-U spells it, but empty in place of `_`. */
export const textOf = (word: Word, cell: Cell | "deps"): string =>
  cell === "feats" ? formatFeats(word.feats).replace(/^_$/, "") : String(word[cell] ?? "");

const PINS = "Fixed=";
export const DONE = "# done = yes";
/** A person has changed the sentence's words, or where it begins or ends. */
export const RESHAPED = "# fixed_boundaries = yes";

export function pinsOf({ misc }: Word): Cell[] {
  const named = misc.find((entry) => entry.startsWith(PINS))?.slice(PINS.length);
  return CELLS.filter((cell) => named?.split(",").includes(cell));
}

export const isPinned = (word: Word, cell: Cell): boolean => pinsOf(word).includes(cell);

export function withPins(word: Word, pins: readonly Cell[]): Word {
  const misc = word.misc.filter((entry) => !entry.startsWith(PINS));
  if (pins.length > 0) misc.push(PINS + CELLS.filter((cell) => pins.includes(cell)).join(","));
  return { ...word, misc };
}

export const pinned = (word: Word, ...cells: Cell[]): Word => withPins(word, [...pinsOf(word), ...cells]);

export function unpinned(word: Word, ...cells: Cell[]): Word {
  const pins = pinsOf(word);
  const left = pins.filter((cell) => !cells.includes(cell));
  return left.length === pins.length ? word : withPins(word, left);
}

/** The target with the values of the source's pinned cells. */
export const withPinnedCells = (target: Word, source: Word): Word => ({
  ...target,
  ...Object.fromEntries(pinsOf(source).map((cell) => [cell, source[cell]])),
});

export function marked(sentence: Sentence, mark: string, isOn = true): Sentence {
  const others = sentence.comments.filter((comment) => comment !== mark);
  return { ...sentence, comments: isOn ? [...others, mark] : others };
}

// These read CoNLL-U as text, so that a whole document can be scanned at every change.
export const hasMark = (conllu: string, mark: string): boolean => conllu.includes(`${mark}\n`);
export const isCorrected = (conllu: string): boolean => /[\t|]Fixed=[a-z]/.test(conllu) || hasMark(conllu, RESHAPED);

export const lacksHeads = (conllu: string): boolean => /^\d+\t(?:[^\t]+\t){5}_/m.test(conllu);

export const holdsWork = ({ conllu }: { conllu: string }): boolean => isCorrected(conllu) || hasMark(conllu, DONE);

export const isParseReport = (comment: string): boolean =>
  /^#\s*parse_(?:confidence|certified|alternative_\d+)\s*=/.test(comment);

export const withoutConfidence = (word: Word): Word => ({
  ...word,
  confidence: undefined,
  misc: word.misc.filter((entry) => !/^(?:Head|Deprel)Confidence=/.test(entry)),
});
