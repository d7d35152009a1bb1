// Labels that carry a marker, a morphological case or a conjunction, such as `obl:in`, `obl:auf:dat` and `conj:and`.
import type { Word } from "../../document/sentence.ts";
import { hasRelation, MARKER } from "../relations.ts";

/** The basic dependents of a word that have one of the relations. */
export type Below = (head: Word, ...relations: string[]) => Word[];

/** The relations that take markers. A subtype that already tells the role, such as `obl:agent`, takes none. */
const MARKED = /^(?:nmod|obl|acl|advcl)(?::(?!(?:agent|poss|relcl|desc|unmarked)$)[a-z]+)?$/;
const WRITABLE = RegExp(`^${MARKER}$`, "u");

const isClausal = (deprel: string): boolean => hasRelation({ deprel }, "acl", "advcl");

/** In "figs, plums and pears", the first conjuncts share the conjunction of the last. */
function conjunctionsOf(word: Word, head: Word | undefined, below: Below): Word[] {
  const conjuncts = head ? below(head, "conj").filter(({ id }) => id >= word.id) : [word];
  const all = conjuncts.flatMap((conjunct) => below(conjunct, "cc"));
  return all.filter((cc) => !hasRelation(cc, "cc:preconj")).slice(0, 1);
}

/**
 * Only adpositions and subordinators stack in a label, as in "from under". Any other marker, such as the participle of
 * "based on", names the label only if there is none of those.
 */
function stackedOf(markers: Word[]): Word[] {
  const stacked = markers.filter(({ upos }) => upos === "ADP" || upos === "SCONJ" || upos === null);
  return stacked.length > 0 ? stacked : markers.slice(-1);
}

/** In "while at school", the `mark` links the clause to its head, and the `case` belongs to the predicate. */
function markersOf(relation: string, word: Word, below: Below): Word[] {
  const [marks, cases] = [below(word, "mark"), below(word, "case")];
  const [usual, other] = isClausal(relation) ? [marks, cases] : [cases, marks];
  return stackedOf(usual.length > 0 ? usual : other);
}

/**
 * A marker is named by its lemma. A verb such as "including", and a fixed expression such as "as opposed to", have
 * become markers in one form only, and are named by that form unless it is misspelt or abbreviated.
 */
function nameOf(marker: Word, below: Below): string {
  const words = [marker, ...below(marker, "fixed")];
  const names = words.map(({ form, lemma, upos, feats }) => {
    const isFrozen = upos === "VERB" || (words.length > 1 && !feats.Typo && !feats.Abbr);
    return isFrozen ? form : (lemma ?? form);
  });
  return names.join("_").toLowerCase();
}

/** The names of the word's markers or conjunction, joined by `_`. This is empty if it has none that a label can hold. */
export function markerOf(relation: string, word: Word, head: Word | undefined, below: Below): string {
  if (relation !== "conj" && !MARKED.test(relation)) return "";
  const markers = relation === "conj" ? conjunctionsOf(word, head, below) : markersOf(relation, word, below);
  const names = markers.map((marker) => nameOf(marker, below)).filter((name) => WRITABLE.test(name));
  return [...new Set(names)].join("_");
}

/** The morphological case of a nominal modifier. This is empty if it has none, or several. */
export function caseOf(relation: string, { feats }: Word): string {
  const isNominal = MARKED.test(relation) && !isClausal(relation);
  return isNominal && /^[A-Za-z]+$/.test(feats.Case ?? "") ? feats.Case.toLowerCase() : "";
}
