// Labels that carry a case marker or a conjunction, such as `obl:in` and `conj:and`.
import type { Word } from "../../document/sentence.ts";
import { hasRelation } from "../relations.ts";

/** The basic dependents of a word that have one of the relations. */
export type Below = (head: Word, ...relations: string[]) => Word[];

/** The relations that take a marker, and how the marker is attached. */
const MARKED = new Map([
  ["nmod", ["case"]],
  ["obl", ["case"]],
  ["obl:arg", ["case"]],
  ["acl", ["mark", "case"]],
  ["advcl", ["mark", "case"]],
  ["conj", ["cc"]],
]);

/** What UD's format allows in a label. */
const WRITABLE = /^[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?:_[\p{Ll}\p{Lm}\p{Lo}\p{M}]+)*$/u;

/** In "figs, plums and pears", the first conjuncts share the conjunction of the last. */
function conjunctionOf(word: Word, head: Word | undefined, below: Below): Word | undefined {
  const conjuncts = head ? below(head, "conj").filter(({ id }) => id >= word.id) : [word];
  return conjuncts.flatMap((conjunct) => below(conjunct, "cc")).find((cc) => !hasRelation(cc, "cc:preconj"));
}

/** The relation with the word's marker, or null if it takes none or the word has none. */
export function markedLabel(relation: string, word: Word, head: Word | undefined, below: Below): string | null {
  const kinds = MARKED.get(relation);
  if (!kinds) return null;
  const marker = relation === "conj" ? conjunctionOf(word, head, below) : chosenMarker(below(word, ...kinds));
  if (!marker) return null;
  const name = [marker, ...below(marker, "fixed")].map(({ lemma, form }) => (lemma ?? form).toLowerCase()).join("_");
  return WRITABLE.test(name) ? `${relation}:${name}` : null;
}

const chosenMarker = (markers: Word[]): Word | undefined => markers.at(-1);
