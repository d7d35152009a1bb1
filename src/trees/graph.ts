// A sentence's basic tree or enhanced graph as lists of edges.
import type { Sentence } from "../document/sentence.ts";

/** `head` and `dep` are word ids, and 0 is above the root. */
export interface Edge {
  head: number;
  dep: number;
  label: string;
}

/** Both lists are indexed by word id. A word's edges are in the order of their other ends. */
export interface Graph<Own extends Edge = Edge> {
  below: Own[][];
  above: Own[][];
  isTree: boolean;
}

/** An edge to a word that is not there is left out, so that a faulty treebank can be searched for its faults. */
export function graphOf<Own extends Edge>({ words }: Sentence, edges: readonly Own[], isTree = false): Graph<Own> {
  const lists = (): Own[][] => [[], ...words.map(() => [])];
  const [below, above] = [lists(), lists()];
  for (const edge of isTree ? edges : edges.toSorted((a, b) => a.dep - b.dep || a.head - b.head)) {
    if (!below[edge.head]) continue;
    below[edge.head].push(edge);
    above[edge.dep].push(edge);
  }
  return { below, above, isTree };
}

const basicEdges = (words: Sentence["words"]): Edge[] =>
  words
    .filter(({ head }) => head !== null)
    .map(({ id, head, deprel }) => ({ head: Number(head), dep: id, label: deprel ?? "dep" }));

export const basicGraph = (sentence: Sentence): Graph => graphOf(sentence, basicEdges(sentence.words), true);

/** The edges in DEPS, or null if there are none. A word that hangs only from empty nodes keeps its basic edge. */
export function givenEdges({ words }: Sentence): Edge[] | null {
  if (words.every(({ deps }) => deps === null)) return null;
  return words.flatMap((word) => {
    const pairs = [...(word.deps ?? "").matchAll(/(?:^|\|)(\d+):([^|]+)/g)];
    if (pairs.length === 0) return basicEdges([word]);
    return pairs.map(([, head, label]) => ({ head: Number(head), dep: word.id, label }));
  });
}
