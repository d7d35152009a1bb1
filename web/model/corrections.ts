// Corrections to the cells of one sentence. Each leaves a tree that has all the pins, or is refused.
import { RootwardError, type Sentence, type Word } from "../../src/entries/common.ts";
import { parseFeats } from "../../src/formats/feats.ts";
import { lineage, withArc } from "./arcs.ts";
import { type Cell, isPinned, pinned, pinsOf, unpinned, withPinnedCells, withPins } from "./marks.ts";

export interface Arc {
  word: number;
  head: number;
  deprel: string;
}

export const refusal = (message: string): RootwardError => new RootwardError("EDIT_REFUSED", message);

export const withWords = (sentence: Sentence, ...changed: Word[]): Sentence => ({
  ...sentence,
  words: sentence.words.map((word) => changed.find(({ id }) => id === word.id) ?? word),
});

const isRootLabel = (deprel: string | null): boolean => /^root(?::|$)/i.test(deprel ?? "");

/** Labels can be pinned on words that have no head yet, but one of those words must be left to become the root. */
export function withRoomForRoot(sentence: Sentence): Sentence {
  const tops = sentence.words.filter(({ head }) => !head);
  if (tops.length === 0 || tops.some((word) => word.head === 0 || !isPinned(word, "deprel"))) return sentence;
  throw refusal(`No word could be the root, since “${tops[0].form}” would have a pinned label. Choose the root first.`);
}

/** A word that becomes the root, or stops being it, cannot keep its label. The parser fills in a missing one. */
function moved(sentence: Sentence, word: Word, head: number | null): Word {
  if ((head === 0) === isRootLabel(word.deprel)) return withArc(sentence, word, head, word.deprel);
  return withArc(sentence, unpinned(word, "deprel"), head, head === 0 ? "root" : null);
}

/** Another word gives way if the arc would make a second root or close a cycle, unless pins hold it. */
export function correctHead(sentence: Sentence, id: number, head: number): Sentence {
  const { words } = sentence;
  const word = words[id - 1];
  if (head === id) throw refusal(`“${word.form}” cannot be its own head. Choose another word.`);
  const canMove = (other: Word, to: number | null): boolean =>
    !isPinned(other, "head") && !(isPinned(other, "deprel") && (to === 0 || other.head === 0));
  const corrected = pinned(moved(sentence, word, head), "head");

  if (head === 0) {
    const roots = words.filter((other) => other.head === 0 && other !== word);
    const held = roots.find((root) => !canMove(root, id));
    if (held) throw refusal(`“${held.form}” is pinned as the root, and a tree has only one. Remove that pin first.`);
    return withWords(sentence, corrected, ...roots.map((root) => moved(sentence, root, id)));
  }

  const above = lineage(words, head);
  if (!above.includes(id)) return withWords(sentence, corrected);
  const cycle = above.slice(0, above.indexOf(id)).map((other) => words[other - 1]);
  const heir = cycle.find((other) => canMove(other, word.head));
  if (!heir) {
    const names = cycle.map(({ form }) => `“${form}”`).join(" and ");
    throw refusal(`That arc would form a cycle with what is pinned on ${names}. Remove a pin there first.`);
  }
  return withWords(sentence, corrected, moved(sentence, heir, word.head));
}

function correctLabel(sentence: Sentence, id: number, deprel: string | null): Sentence {
  const word = sentence.words[id - 1];
  if (deprel === null) throw refusal("An arc needs a label. Use dep if no other fits.");
  if (word.head === 0 && !isRootLabel(deprel))
    throw refusal(`“${word.form}” is the root, so its label is root. Give it a head first.`);
  const placed = isRootLabel(deprel) ? correctHead(sentence, id, 0) : sentence;
  const own = placed.words[id - 1];
  return withWords(placed, pinned(withArc(placed, own, own.head, deprel), "deprel"));
}

/** Features may be typed with spaces or bars between them, and in any order. */
function featsFrom(typed: string): Record<string, string> {
  const pairs = typed
    .replace(/\s*([=,])\s*/g, "$1")
    .split(/[\s|]+/)
    .filter(Boolean);
  const nameOf = (pair: string): string => pair.split("=")[0].toLowerCase();
  const bad = pairs.find((pair) => !/^\p{L}[^=]*=[^=]+$/u.test(pair));
  if (bad) throw refusal(`“${bad}” is not a feature. Write Name=Value, as in Number=Sing|Person=3.`);
  const again = pairs.find((pair, at) => pairs.findIndex((other) => nameOf(other) === nameOf(pair)) < at);
  if (again) throw refusal(`${again.split("=")[0]} is given twice. Put commas between its values, as in Case=Acc,Dat.`);
  return parseFeats(pairs.sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1)).join("|") || "_");
}

/** Pins a cell to what a person typed. Nothing, or `_`, pins it empty. */
export function correctCell(sentence: Sentence, id: number, cell: Exclude<Cell, "head">, typed: string): Sentence {
  const text = typed.replace(/\s+/g, " ").trim().normalize("NFC");
  const value = text === "" || text === "_" ? null : text;
  const word = sentence.words[id - 1];
  if (cell === "feats") return withWords(sentence, pinned({ ...word, feats: featsFrom(value ?? "") }, cell));
  if (cell !== "lemma" && text.includes(" ")) throw refusal(`“${text}” has a space, which no tag or label may have.`);
  if (cell === "deprel") return correctLabel(sentence, id, value);
  return withWords(sentence, pinned({ ...word, [cell]: value }, cell));
}

/** Makes the pinned corrections of a sentence again, on an earlier state of it that has the same words. */
export function replayed({ words, comments }: Sentence, earlier: Sentence): Sentence {
  const pinnedIn = (cell: Cell): Word[] => words.filter((word) => isPinned(word, cell));
  let sentence = { ...earlier, comments, words: earlier.words.map((word) => withPins(word, [])) };
  for (const { id, head } of pinnedIn("head")) if (head !== null) sentence = correctHead(sentence, id, head);
  for (const { id, form, deprel } of pinnedIn("deprel")) {
    if (sentence.words[id - 1].head === 0 && !isRootLabel(deprel))
      throw refusal(`“${form}” would be the root again, but its label is pinned. Remove that pin first.`);
    sentence = correctLabel(sentence, id, deprel);
  }
  return withWords(
    sentence,
    ...words.map((word) => withPins(withPinnedCells(sentence.words[word.id - 1], word), pinsOf(word))),
  );
}

/** Pins the arcs in which another tree differs from this one. */
export const adoptArcs = (sentence: Sentence, arcs: readonly Arc[]): Sentence =>
  withWords(
    sentence,
    ...arcs.map(({ word, head, deprel }) =>
      pinned(withArc(sentence, sentence.words[word - 1], head, deprel), "head", "deprel"),
    ),
  );
