import { dependents, hasRelation } from "./relations.ts";
import type { Sentence, Word } from "./sentence.ts";
import { ancestorsOf, type Span, spanOf, subtreeOf } from "./tree.ts";

export interface NounPhrase extends Span {
  head: Word;
}

const MODIFIERS = ["det", "amod", "nummod", "clf", "compound", "flat", "fixed", "goeswith", "nmod:poss", "nmod:desc"];

function isNominal(word: Word): boolean {
  if (hasRelation(word, ...MODIFIERS, "expl")) return false;
  return ["NOUN", "PROPN", "PRON"].includes(word.upos ?? "") || hasRelation(word, "nsubj", "obj", "iobj");
}

/**
 * Each noun or pronoun with its determiners, adjectives, numbers, compounds and possessors, but without prepositions,
 * clauses or conjuncts. No two overlap.
 */
export function nounPhrases(sentence: Sentence): NounPhrase[] {
  const depthOf = new Map(sentence.words.map((word) => [word, ancestorsOf(sentence, word).length]));
  const taken = new Set<Word>();
  const phrases: NounPhrase[] = [];
  for (const head of sentence.words.filter(isNominal).sort((a, b) => Number(depthOf.get(a)) - Number(depthOf.get(b)))) {
    if (taken.has(head)) continue;
    const members = new Set(dependents(sentence, head, ...MODIFIERS).flatMap((word) => subtreeOf(sentence, word)));
    const words = [head];
    // A modifier that stands apart, beyond some other word, is left out.
    for (const step of [-1, 1]) {
      for (let at = head.id - 1 + step; sentence.words[at] && !taken.has(sentence.words[at]); at += step) {
        const word = sentence.words[at];
        if (hasRelation(word, "punct")) continue;
        if (!members.has(word)) break;
        words.push(word);
      }
    }
    const span = spanOf(sentence, words);
    for (const word of span.words) taken.add(word);
    phrases.push({ head, ...span });
  }
  return phrases.sort((a, b) => a.head.id - b.head.id);
}
