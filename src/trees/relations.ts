import type { Sentence, Word } from "../document/sentence.ts";
import { childrenOf } from "./walks.ts";

/** What version 1 of Universal Dependencies called some relations. */
const RENAMED = new Map([
  ["dobj", "obj"],
  ["nsubjpass", "nsubj:pass"],
  ["csubjpass", "csubj:pass"],
  ["auxpass", "aux:pass"],
  ["nmod:agent", "obl:agent"],
  ["name", "flat"],
  ["mwe", "fixed"],
]);

export const SUBJECTS = ["nsubj", "csubj"];

/** Whether the word's relation is one of these, or a subtype of one. */
export function hasRelation({ deprel }: Pick<Word, "deprel">, ...relations: string[]): boolean {
  const own = RENAMED.get(deprel ?? "") ?? deprel ?? "";
  for (const relation of relations)
    if (own === relation || (own.length > relation.length && own[relation.length] === ":" && own.startsWith(relation)))
      return true;
  return false;
}

export const dependents = (sentence: Sentence, head: Word, ...relations: string[]): Word[] =>
  childrenOf(sentence, head).filter((child) => hasRelation(child, ...relations));

export const headOf = (words: readonly Word[], { head }: Word): Word | undefined => words[(head ?? 0) - 1];

/** The first of the conjuncts that the word is one of, or the word itself. The heads must have no cycle. */
export function firstConjunct(words: readonly Word[], word: Word): Word {
  let first = word;
  while (first.head && hasRelation(first, "conj")) first = words[first.head - 1];
  return first;
}

export const isVerb = ({ upos }: Word): boolean => upos === "VERB" || upos === "AUX";

/** The source of a regular expression for a marker in an enhanced label, such as `out_of` in `obl:out_of`. */
export const MARKER = String.raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]+(?:_[\p{Ll}\p{Lm}\p{Lo}\p{M}]+)*`;
