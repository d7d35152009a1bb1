import { checkSentence } from "../../document/check-shape.ts";
import type { Sentence, Word } from "../../document/sentence.ts";
import { withEntitiesOfWords } from "../entities.ts";
import { graphOf } from "../graph.ts";
import { enhancedEdges } from "./edges.ts";

/** Writes the enhanced graph of the sentence's basic tree to its words, in place of any graph that it had. */
export function writeEnhanced(sentence: Sentence): void {
  const { above } = graphOf(sentence, enhancedEdges(sentence));
  for (const word of sentence.words) {
    const edges = above[word.id].sort((a, b) => a.head - b.head || (a.label < b.label ? -1 : 1));
    word.deps = edges.map(({ head, label }) => `${head}:${label}`).join("|") || null;
  }
  sentence.emptyNodes = [];
}

/** Cloning the words with `structuredClone` would take longer than enhancing them. */
function copyOf(word: Word): Word {
  const copy = { ...word, feats: { ...word.feats }, misc: [...word.misc] };
  if (word.confidence) copy.confidence = { ...word.confidence };
  return copy;
}

/** A copy of the sentence whose `deps` hold the enhanced graph of its basic tree. It has no empty nodes. */
export function enhance<Given extends Sentence>(sentence: Given): Given {
  checkSentence(sentence);
  const copy = structuredClone({ ...sentence, words: [] as Word[], ...(sentence.entities && { entities: [] }) });
  copy.words = sentence.words.map(copyOf);
  writeEnhanced(copy);
  return withEntitiesOfWords(copy);
}
