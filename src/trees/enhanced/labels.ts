// Labels that carry a case marker or a conjunction, such as `obl:in` and `conj:and`.
import type { Word } from "../../document/sentence.ts";
import { hasRelation } from "../relations.ts";

/** The basic dependents of a word that have one of the relations. */
export type Below = (head: Word, ...relations: string[]) => Word[];

const MARKED = ["nmod", "obl", "obl:arg", "acl", "advcl", "conj"];

/** What UD's format allows in a label. */
const WRITABLE = /^[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?:_[\p{Ll}\p{Lm}\p{Lo}\p{M}]+)*$/u;

/** In "figs, plums and pears", the first conjuncts share the conjunction of the last. */
function conjunctionOf(word: Word, head: Word | undefined, below: Below): Word | undefined {
  const conjuncts = head ? below(head, "conj").filter(({ id }) => id >= word.id) : [word];
  return conjuncts.flatMap((conjunct) => below(conjunct, "cc")).find((cc) => !hasRelation(cc, "cc:preconj"));
}

/** A verb that serves as a marker, such as "including", has the verb's lemma, which is not the marker's name. */
const nameOf = ({ form, lemma, upos }: Word): string => ((upos === "VERB" ? null : lemma) ?? form).toLowerCase();

/** The relation with the word's marker, or null if it takes none or the word has none. */
export function markedLabel(relation: string, word: Word, head: Word | undefined, below: Below): string | null {
  if (!MARKED.includes(relation)) return null;
  const marker = relation === "conj" ? conjunctionOf(word, head, below) : below(word, "mark", "case").at(-1);
  const name = marker ? [marker, ...below(marker, "fixed")].map(nameOf).join("_") : "";
  return WRITABLE.test(name) ? `${relation}:${name}` : null;
}
