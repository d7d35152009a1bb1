// What a step has done beside what it was asked to: the cells that changed with it, and the work that it would lose.
import type { Word } from "../../src/document/sentence.ts";
import { type Draft, type Entry, sentenceIn } from "./draft.ts";
import { CELLS, type Cell, DONE, hasMark, holdsWork, isPinned, pinsOf, textOf } from "./marks.ts";

export const CELL_NAMES: Record<Cell | "deps", string> = {
  head: "head",
  deprel: "label",
  upos: "UPOS",
  xpos: "XPOS",
  feats: "features",
  lemma: "lemma",
  deps: "DEPS",
};

export interface Change {
  word: Word;
  was: Word;
  cells: (Cell | "deps")[];
}

/** Lists the cells without a pin that differ from the entry's `before`. */
export function changesIn(entry: Entry): Change[] {
  if (entry.before === undefined) return [];
  const earlier = sentenceIn({ conllu: entry.before }).words;
  return sentenceIn(entry).words.flatMap((word, at) => {
    const was = earlier[at];
    const cells = [...CELLS.filter((cell) => !isPinned(word, cell)), "deps" as const];
    const changed = cells.filter((cell) => textOf(word, cell) !== textOf(was, cell));
    return changed.length > 0 ? { word, was, cells: changed } : [];
  });
}

function workOnlyIn({ entries }: Draft, other: Draft): Entry[] {
  const others = new Map(other.entries.map(({ key, conllu }) => [key, conllu]));
  return entries.filter((entry) => others.get(entry.key) !== entry.conllu && holdsWork(entry));
}

const pinsIn = (entry: Entry): string[] =>
  sentenceIn(entry).words.flatMap((word) => pinsOf(word).map((cell) => `the ${CELL_NAMES[cell]} of “${word.form}”`));

/** Names each pin that a step removes, and the mark of a sentence that is no longer done. */
export function lossesOf(before: Draft, after: Draft): string[] {
  const [gone, come] = [workOnlyIn(before, after), workOnlyIn(after, before)];
  const left = come.flatMap(pinsIn);
  const lost = gone.flatMap(pinsIn).filter((pin) => !left.includes(pin) || !left.splice(left.indexOf(pin), 1));
  const [wasDone, isDone] = [gone, come].map((own) => own.some(({ conllu }) => hasMark(conllu, DONE)));
  return [...lost.map((pin) => `The pin on ${pin}`), ...(wasDone && !isDone ? ["The mark “Done”"] : [])];
}
