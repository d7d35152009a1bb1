import type { Sentence, Word } from "../document/sentence.ts";
import { dependents, hasRelation } from "./relations.ts";
import { ancestorsOf, type Span, type SpanOf, spanOf, subtreeOf, wordsOf } from "./walks.ts";

export interface NounPhrase extends Span {
  head: Word;
}

const MODIFIERS = ["det", "amod", "nummod", "clf", "compound", "flat", "fixed", "goeswith", "nmod:poss", "nmod:desc"];

function isNominal(word: Word): boolean {
  if (hasRelation(word, ...MODIFIERS, "expl")) return false;
  return ["NOUN", "PROPN", "PRON"].includes(word.upos ?? "") || hasRelation(word, "nsubj", "obj", "iobj");
}

/** A quotation mark or bracket that opens inside the phrase takes its partner along. */
function withClosingMark(sentence: Sentence, span: Span): Span {
  const next = sentence.words[span.words[span.words.length - 1].id];
  const marksIn = (marks: RegExp): number => span.words.filter(({ form }) => marks.test(form)).length;
  const isOpen =
    marksIn(/^["'\p{Pi}\p{Pf}\p{Ps}\p{Pe}]$/u) % 2 === 1 && span.words.some((word) => hasRelation(word, "punct"));
  return isOpen && /^["'\p{Pf}\p{Pe}]$/u.test(next?.form ?? "") ? spanOf(sentence, [...span.words, next]) : span;
}

/**
 * Each noun or pronoun with its determiners, adjectives, numbers, compounds and possessors, but without prepositions,
 * clauses or conjuncts. No two overlap.
 */
export function nounPhrases<W extends Word>(sentence: Sentence<W>): (SpanOf<W> & { head: W })[] {
  const depthOf = new Map(wordsOf(sentence).map((word) => [word, ancestorsOf(sentence, word).length]));
  const taken = new Set<Word>();
  const phrases: NounPhrase[] = [];
  for (const head of sentence.words.filter(isNominal).sort((a, b) => Number(depthOf.get(a)) - Number(depthOf.get(b)))) {
    if (taken.has(head)) continue;
    const members = new Set(dependents(sentence, head, ...MODIFIERS).flatMap((word) => subtreeOf(sentence, word)));
    const words: Word[] = [head];
    // A modifier that stands apart, beyond some other word, is left out.
    for (const step of [-1, 1]) {
      for (let at = head.id - 1 + step; sentence.words[at] && !taken.has(sentence.words[at]); at += step) {
        const word = sentence.words[at];
        if (hasRelation(word, "punct")) continue;
        if (!members.has(word)) break;
        words.push(word);
      }
    }
    const span = withClosingMark(sentence, spanOf(sentence, words));
    for (const word of span.words) taken.add(word);
    phrases.push({ head, ...span });
  }
  return phrases.sort((a, b) => a.head.id - b.head.id) as (SpanOf<W> & { head: W })[];
}
