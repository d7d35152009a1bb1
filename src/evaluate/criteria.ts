import type { Alignment } from "./align.ts";
import type { Node } from "./corpus.ts";
import { CONTENT_RELATIONS, FUNCTION_RELATIONS } from "./inventory.ts";

type Agreement = (gold: Node, system: Node, alignment: Alignment) => boolean;

/** A metric over words: which words it counts, and what a pair of aligned words must agree on. */
export interface Criterion {
  counts: (node: Node) => boolean;
  agreements: readonly Agreement[];
}

const upos: Agreement = (gold, system) => gold.word.upos === system.word.upos;
const xpos: Agreement = (gold, system) => gold.word.xpos === system.word.xpos;
const features: Agreement = (gold, system) => gold.features === system.features;
const relation: Agreement = (gold, system) => gold.relation === system.relation;

/** Where the gold data gives no lemma, any will do. CoNLL-U cannot tell that from the lemma of an underscore. */
const lemma: Agreement = (gold, system) => (gold.word.lemma ?? "_") === "_" || gold.word.lemma === system.word.lemma;

const head: Agreement = (gold, system, { partners }) => (gold.head && partners.get(gold.head)) === system.head;

const functionWords: Agreement = (gold, system, alignment) => {
  const [expected, found] = [gold, system].map(({ dependents }) =>
    dependents.filter((node) => FUNCTION_RELATIONS.has(node.relation)),
  );
  const isFound = (node: Node, index: number): boolean =>
    alignment.partners.get(node) === found[index] &&
    [relation, upos, features].every((agree) => agree(node, found[index], alignment));
  return expected.length === found.length && expected.every(isFound);
};

const allWords = (...agreements: Agreement[]): Criterion => ({ counts: (node) => node.scored, agreements });

const contentWords = (...agreements: Agreement[]): Criterion => ({
  counts: (node) => node.scored && CONTENT_RELATIONS.has(node.relation),
  agreements,
});

/** The word metrics of the CoNLL 2018 shared task (Zeman et al. 2018), in the official order. */
export const CRITERIA = {
  Words: allWords(),
  UPOS: allWords(upos),
  XPOS: allWords(xpos),
  UFeats: allWords(features),
  AllTags: allWords(upos, xpos, features),
  Lemmas: allWords(lemma),
  UAS: allWords(head),
  LAS: allWords(head, relation),
  CLAS: contentWords(head, relation),
  MLAS: contentWords(head, relation, upos, features, functionWords),
  BLEX: contentWords(head, relation, lemma),
};

/** Whether the system got this gold word right. A word that it tokenised differently is wrong. */
export function isCorrect(gold: Node, { agreements }: Criterion, alignment: Alignment): boolean {
  const system = alignment.partners.get(gold);
  return system !== undefined && agreements.every((agree) => agree(gold, system, alignment));
}
