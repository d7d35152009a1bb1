import type { Node, Tree } from "./corpus.ts";

/** The words, with each head before its subtree. The walk has its own stack, which no deep tree can overflow. */
function preorder({ nodes }: Tree): Node[] {
  const order: Node[] = [];
  const stack = nodes.filter((node) => node.head === null);
  for (let node = stack.pop(); node; node = stack.pop()) {
    order.push(node);
    for (const dependent of node.dependents) stack.push(dependent);
  }
  return order;
}

/** How many arcs lie between each word and the root word, by word ID. */
export function depths(tree: Tree): Int32Array {
  const depth = new Int32Array(tree.nodes.length + 1);
  for (const { word, head } of preorder(tree)) if (head) depth[word.id] = depth[head.word.id] + 1;
  return depth;
}

/** The words whose arc passes over a word that does not descend from its head. */
export function nonProjectiveDependents(tree: Tree): Node[] {
  // Ranks and sizes are indexed by word ID. A word's descendants are those with a rank in [rank, rank + size).
  const rank = new Int32Array(tree.nodes.length + 1);
  const size = new Int32Array(tree.nodes.length + 1).fill(1);
  const order = preorder(tree);
  for (const [place, { word }] of order.entries()) rank[word.id] = place;
  for (const { word, head } of order.reverse()) if (head) size[head.word.id] += size[word.id];

  return tree.nodes.filter((node) => {
    if (node.head === null) return false;
    const [head, dep] = [node.head.word.id, node.word.id];
    const between = rank.subarray(Math.min(head, dep) + 1, Math.max(head, dep));
    return between.some((place) => place < rank[head] || place >= rank[head] + size[head]);
  });
}
