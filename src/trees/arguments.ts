// The words that an argument of a clause consists of.
import type { Sentence, Word } from "../document/sentence.ts";
import { dependents, hasRelation, SUBJECTS } from "./relations.ts";
import { childrenOf, type SpanOf, spanOf, subtreeOf, textOf } from "./walks.ts";

/** What hangs from an argument's head word, but links it to others or describes it a second time. */
const LINKS = ["conj", "cc", "case", "appos", "acl:relcl", "parataxis", "list"];
/** Where a noun or an adjective is the predicate, the rest of its clause hangs from it too. */
const OF_CLAUSE = [...SUBJECTS, "cop", "aux", "mark", "expl", "advcl", "discourse", "vocative"];

const BRACKET = /^["\p{Pi}\p{Pf}\p{Ps}\p{Pe}]$/u;

function withoutOuterPunctuation<W extends Word>(words: W[]): W[] {
  const isContent = (word: Word): boolean => !hasRelation(word, "punct");
  let [first, last] = [words.findIndex(isContent), words.findLastIndex(isContent)];
  if (first < 0) return words;
  const isBracket = (word?: Word): boolean => BRACKET.test(word?.form ?? "");
  // A bracket or quotation mark inside keeps its partner.
  if (words.slice(first, last).filter(isBracket).length % 2 === 1) {
    if (isBracket(words[last + 1])) last++;
    else if (isBracket(words[first - 1])) first--;
  }
  return words.slice(first, last + 1);
}

/**
 * An argument's own words: its subtree without its preposition, its other conjuncts, its appositions and its relative
 * clauses. Where other words stand among them, `words` and `text` leave those out, and `start` to `end` holds them.
 */
export function phraseOf<W extends Word>(sentence: Sentence<W>, word: Word | number): SpanOf<W> {
  const children = childrenOf(sentence, word);
  const head = sentence.words[(typeof word === "number" ? word : word.id) - 1];
  const isNominalPredicate = dependents(sentence, head, "cop").length > 0 && !hasRelation(head, "csubj");
  const isLeftOut = (child: Word): boolean =>
    hasRelation(child, ...LINKS) ||
    (isNominalPredicate && (hasRelation(child, ...OF_CLAUSE) || child.feats.Polarity === "Neg"));
  const wordsBelow = (own: W[]): W[] => own.flatMap((child) => subtreeOf(sentence, child));
  const inOrder = (own: W[]): W[] => withoutOuterPunctuation(own.sort((a, b) => a.id - b.id));
  const kept = inOrder([head, ...wordsBelow(children.filter((child) => !isLeftOut(child)))]);
  // A preposition or conjunction between the phrase's own words, as in "just after noon", links nothing to the outside.
  const inner = children.filter(({ id }) => id > kept[0].id && id < kept[kept.length - 1].id);
  const words = inOrder([...kept, ...wordsBelow(inner.filter((child) => hasRelation(child, "case", "cc")))]);
  const runs: Word[][] = [];
  for (const own of words) {
    if (runs.at(-1)?.at(-1)?.id === own.id - 1) runs[runs.length - 1].push(own);
    else runs.push([own]);
  }
  return { ...spanOf(sentence, words), words, text: runs.map((run) => textOf(sentence, run)).join(" ") };
}

/** The head words of the phrases that name the same thing again: "captain" for "Ann" in "Ann, the captain". */
export function appositionsOf<W extends Word>(sentence: Sentence<W>, word: Word | number): W[] {
  const found = new Set(childrenOf(sentence, word).filter((child) => hasRelation(child, "appos")));
  for (const apposition of found) {
    for (const child of childrenOf(sentence, apposition)) if (hasRelation(child, "appos", "conj")) found.add(child);
  }
  return [...found].sort((a, b) => a.id - b.id);
}
