// The words that deny a clause, or make it only possible, needed or future.
import type { Word } from "../../document/sentence.ts";
import { hasRelation, isVerb, SUBJECTS } from "../relations.ts";
import { type ClauseTree, COMPLEMENTS } from "./tree.ts";

const isMarkedNegative = (word: Word): boolean =>
  word.feats.Polarity === "Neg" || /\bNeg\b/.test(word.feats.PronType ?? "") || hasRelation(word, "neg");

/** Some treebanks mark a modal. In others it shows as a finite auxiliary that has neither tense nor mood. */
const isMarkedModal = ({ upos, feats }: Word): boolean =>
  feats.VerbType === "Mod" ||
  (upos === "AUX" && feats.VerbForm === "Fin" && !feats.Tense && !feats.Mood) ||
  /Pot|Nec|Des/.test(feats.Mood ?? "") ||
  feats.Tense === "Fut";

/** A negation before the first word of a pair such as "only ... but also" denies nothing. */
export const isNegative = (tree: ClauseTree, word: Word): boolean =>
  tree.cues.is("negations", word, isMarkedNegative(word)) && tree.words[word.id]?.deprel !== "cc:preconj";

/** The words that deny a phrase: "nobody" itself, the "no" of "no ship", or the "not" of "not yet". */
export function negationsOfPhrase(tree: ClauseTree, head: Word): Word[] {
  const modifiers = tree.below(head, "advmod", "neg", "det", "cc", "nmod:poss");
  const inner = modifiers.flatMap((word) => (hasRelation(word, "det") ? tree.below(word, "advmod") : []));
  // A negative adjective or noun, such as Czech "nemožný", denies nothing but itself.
  const isContent = ["ADJ", "NOUN", "PROPN"].includes(head.upos ?? "") && !tree.cues.is("negations", head);
  const listed = tree.below(head, "amod", "nummod").filter((word) => !tree.isPredicate(word) && word.upos === "DET");
  return [...(isContent || tree.isPredicate(head) ? [] : [head]), ...modifiers, ...inner, ...listed].filter((word) =>
    isNegative(tree, word),
  );
}

/** Negation may stand on the verb, its helpers, an adverb, or one of the nominals that are given. */
export function negationsOf(tree: ClauseTree, predicate: Word, nominals: readonly Word[]): Word[] {
  const group = tree.groupOf(predicate);
  const adverbs = group.flatMap((word) => tree.below(word, "advmod", "neg"));
  // An adverb before the subject and the verbs, as in "not surprisingly, Ann left", speaks of the whole clause.
  const [subject] = tree.below(predicate, ...SUBJECTS);
  const isAside = ({ id }: Word): boolean => id < (subject?.id ?? 0) && subject.id < tree.verbsOf(predicate)[0]?.id;
  const phrases = [predicate, ...adverbs.filter((adverb) => !isAside(adverb)), ...nominals];
  const isOwn = (word: Word): boolean => word !== predicate || isVerb(word) || tree.cues.is("negations", word);
  return [
    ...[...group, ...adverbs].filter((word) => isOwn(word) && isNegative(tree, word)),
    ...phrases.flatMap((phrase) => negationsOfPhrase(tree, phrase)),
  ];
}

/** Whether the clause completes its head as an infinitive does. Some languages have no verb forms to show that. */
export function isInfinitive(tree: ClauseTree, predicate: Word): boolean {
  const forms = tree.verbsOf(predicate).map(({ feats }) => feats.VerbForm);
  const isUnmarked = forms.length > 0 && !forms.some(Boolean);
  return (
    hasRelation(predicate, ...COMPLEMENTS) && !tree.hasOwnSubject(predicate) && (forms.includes("Inf") || isUnmarked)
  );
}

/** Whether the word is modal by its language's lists, as a part of this predicate's clause. */
export function isListedModal(tree: ClauseTree, word: Word, predicate: Word): boolean {
  if (tree.cues.is("modals", word)) return true;
  if (!tree.cues.is("modalVerbs", word)) return false;
  if (word === predicate)
    return tree.below(word, "obj").length === 0 && tree.below(word).some((child) => isInfinitive(tree, child));
  // German "wird" and English "has" are no modals before a participle.
  const forms = tree.verbsOf(predicate).flatMap((verb) => (verb === word ? [] : [verb.feats.VerbForm]));
  return hasRelation(word, "aux", "aux:pass") && (forms.includes("Inf") || !forms.includes("Part"));
}

export function modalsOf(tree: ClauseTree, predicate: Word): Word[] {
  const group = tree.groupOf(predicate);
  // A noun may be spelt like a modal, so it counts only alone, as "tomorrow" does, or in a set phrase: "sans doute".
  const isSetPhrase = (word: Word): boolean =>
    tree.below(word).every((child) => hasRelation(child, "punct") || tree.cues.is("modals", child));
  const asides = [
    ...tree.below(predicate, "advmod", "discourse", "parataxis"),
    ...tree.below(predicate, "obl", "nmod:tmod").filter(isSetPhrase),
  ].filter((word) => !tree.isPredicate(word));
  return [
    ...group.filter((word) => isVerb(word) && tree.cues.is("modals", word, isMarkedModal(word))),
    ...[...group, ...asides].filter((word) => isListedModal(tree, word, predicate)),
  ];
}
