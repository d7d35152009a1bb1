import fc from "fast-check";
import { sentenceOf } from "../../src/document/sentence.ts";

/** A sentence from words written as form/head/deprel, such as "Dogs/2/nsubj bark/0/root". */
export function tree(description: string) {
  const cells = description.split(" ").map((word) => word.split("/"));
  const sentence = sentenceOf(cells.map(([form]) => form));
  for (const [index, [, head, deprel = "dep"]] of cells.entries()) {
    Object.assign(sentence.words[index], { head: head === "_" ? null : Number(head), deprel });
  }
  return sentence;
}

export const withMultiword = (sentence, first, last, form) => ({
  ...sentence,
  multiwordTokens: [...sentence.multiwordTokens, { first, last, form, feats: {}, misc: [] }],
});

const arbitraryWord = fc.record({
  form: fc.constantFrom("a", "b", "A", "ab", "ba", "aab", ",", "a😀"),
  deprel: fc.constantFrom("nsubj", "obj", "nmod:poss", "det", "case", "punct"),
  upos: fc.constantFrom("NOUN", "DET"),
  lemma: fc.constantFrom("a", "b", null),
  rank: fc.nat(),
  choice: fc.nat(),
});

/** Any tree, projective or not: in a random order, each word picks its head among those before it. */
export const arbitraryTree = fc.array(arbitraryWord, { minLength: 1, maxLength: 14, size: "max" }).map((drafts) => {
  const sentence = sentenceOf(drafts.map(({ form }) => form));
  const order = [...drafts.keys()].sort((a, b) => drafts[a].rank - drafts[b].rank);
  for (const [place, index] of order.entries()) {
    const { deprel, upos, lemma, choice } = drafts[index];
    Object.assign(sentence.words[index], { deprel, upos, lemma, head: place === 0 ? 0 : order[choice % place] + 1 });
  }
  return sentence;
});

export const arbitraryTreebank = fc.array(arbitraryTree, { minLength: 1, maxLength: 5 });
