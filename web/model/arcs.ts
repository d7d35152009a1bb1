// Changes to heads and word numbers that keep the basic tree and the enhanced graph in step.
import { treeFaults } from "../../src/document/check-tree.ts";
import type { EmptyNode, Sentence, Word } from "../../src/document/sentence.ts";
import { enhance } from "../../src/trees/enhanced/enhance.ts";
import { withoutConfidence } from "./marks.ts";

type Edge = [head: string, label: string];

const edgesOf = (deps: string | null): Edge[] =>
  deps?.split("|").map((edge) => [edge.split(":", 1)[0], edge.slice(edge.indexOf(":") + 1)]) ?? [];

function depsOf(edges: Edge[]): string | null {
  const sorted = edges.toSorted(([a, x], [b, y]) => Number(a) - Number(b) || x.localeCompare(y, "en"));
  return [...new Set(sorted.map((edge) => edge.join(":")))].join("|") || null;
}

/** In the enhanced graph these labels go on with a marker or a case, as in `obl:on`. */
const TAKES_MARKER = /^(?:nmod|obl|obl:arg|acl|advcl)$/;

/** In a sentence with an enhanced graph, the new arc takes the place of the old one there too, and keeps its marker. */
export function withArc({ words }: Sentence, word: Word, head: number | null, deprel: string | null): Word {
  if (head === word.head && deprel === word.deprel) return word;
  const [oldHead, oldLabel, all] = [String(word.head ?? 0), word.deprel ?? "", edgesOf(word.deps)];
  const old = all.find(([own, label]) => own === oldHead && `${label}:`.startsWith(`${oldLabel}:`));
  const edges = all.filter((edge) => (old ? edge !== old : edge[0] !== oldHead));
  if (head !== null && deprel !== null && words.some(({ deps }) => deps !== null)) {
    const keepsMarker = deprel === oldLabel || (TAKES_MARKER.test(deprel) && TAKES_MARKER.test(oldLabel));
    edges.push([String(head), deprel + (old && keepsMarker ? old[1].slice(oldLabel.length) : "")]);
  }
  return { ...withoutConfidence(word), head, deprel, deps: depsOf(edges) };
}

const isWholeTree = (sentence: Sentence): boolean =>
  sentence.words.every(({ deprel }) => deprel !== null) && [...treeFaults(sentence, {})].length === 0;

const hasDerivedGraph = (sentence: Sentence): boolean =>
  isWholeTree(sentence) && enhance(sentence).words.every(({ deps }, at) => deps === sentence.words[at].deps);

const idOf = (node: Word | EmptyNode): string => ("id" in node ? String(node.id) : `${node.after}.${node.index}`);

/** The IDs of the words and empty nodes to which no path of the enhanced graph leads from the root. */
function cutOff({ words, emptyNodes }: Sentence): Set<string> {
  const nodes = [...words, ...emptyNodes];
  const dependents = new Map<string, string[]>(["0", ...nodes.map(idOf)].map((id) => [id, []]));
  for (const node of nodes) for (const [head] of edgesOf(node.deps)) dependents.get(head)?.push(idOf(node));
  const reached = new Set(["0"]);
  for (const head of reached) for (const id of dependents.get(head) ?? []) reached.add(id);
  return new Set(nodes.map(idOf).filter((id) => !reached.has(id)));
}

/**
 * A graph that was just what `enhance` derives from the tree is derived again. In any other that was whole, the nodes
 * that a change has cut off are joined up: a word by its basic arc, and an empty node to the word that it follows.
 */
export function withGraphMended(before: readonly Sentence[], after: Sentence): Sentence {
  if (isWholeTree(after) && before.every(hasDerivedGraph)) return enhance(after);
  if (before.every((sentence) => cutOff(sentence).size > 0)) return after;
  const sentence = structuredClone(after);
  const lifelineOf = (node: Word | EmptyNode): Edge => {
    if (!("id" in node)) return [String(node.after || 1), "dep"];
    return node.head ? [String(node.head), node.deprel ?? "dep"] : ["0", "root"];
  };
  // One arc may bring many nodes back, so they are added singly. Heads that are no tree can leave some out of reach.
  for (const untried = new Set([...sentence.words, ...sentence.emptyNodes]); ; ) {
    const lost = cutOff(sentence);
    const node = [...untried].find((own) => lost.has(idOf(own)) && !lost.has(lifelineOf(own)[0]));
    if (!node) return sentence;
    untried.delete(node);
    node.deps = depsOf([...edgesOf(node.deps), lifelineOf(node)]);
  }
}

/** The word and those above it, nearest first. It ends even where a file's heads form a cycle. */
export function lineage(words: readonly Word[], id: number): number[] {
  const line = new Set<number>();
  for (let at = id; words[at - 1] && !line.has(at); at = words[at - 1].head ?? 0) line.add(at);
  return [...line];
}

/** Gives everything the number that `newId` says. Words whose number is null must be gone already. */
export function renumbered(sentence: Sentence, newId: (id: number) => number | null): Sentence {
  const counts = new Map<number, number>();
  const nodeIds = new Map<string, string>();
  const emptyNodes = sentence.emptyNodes.map((node) => {
    const after = newId(sentence.words.findLast(({ id }) => id <= node.after)?.id ?? node.after) ?? 0;
    const index = (counts.get(after) ?? 0) + 1;
    counts.set(after, index);
    nodeIds.set(`${node.after}.${node.index}`, `${after}.${index}`);
    return { ...node, after, index };
  });
  const newHead = (head: number | null): number | null => (head ? newId(head) : head);
  const newDeps = (deps: string | null, own?: number): string | null =>
    depsOf(
      edgesOf(deps).flatMap(([head, label]): Edge[] => {
        const moved = head.includes(".") ? nodeIds.get(head) : newHead(Number(head));
        return moved === null || moved === undefined || moved === own ? [] : [[String(moved), label]];
      }),
    );
  return {
    ...sentence,
    words: sentence.words.map((word) => {
      const id = newId(word.id) as number;
      return { ...word, id, head: newHead(word.head), deps: newDeps(word.deps, id) };
    }),
    multiwordTokens: sentence.multiwordTokens.map((token) => ({
      ...token,
      first: newId(token.first) as number,
      last: newId(token.last) as number,
    })),
    emptyNodes: emptyNodes.map((node) => ({ ...node, deps: newDeps(node.deps) })),
  };
}
