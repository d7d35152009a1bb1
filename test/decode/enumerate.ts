// Brute force, written from the definitions. It imports nothing, so it cannot share a bug with a decoder.
// A tree is the head of each word, with -1 for node 0. Scores hold head → dep at `dep * size + head`.

export function isSingleRootTree(heads) {
  const words = Array.from({ length: heads.length - 1 }, (_, index) => index + 1);
  return words.filter((word) => heads[word] === 0).length === 1 && words.every((word) => dominates(heads, 0, word));
}

function dominates(heads, ancestor, word) {
  let node = word;
  for (let steps = 0; steps < heads.length && node !== ancestor; steps++) node = heads[node];
  return node === ancestor;
}

/** Every word between the ends of an arc descends from that arc's head. */
export function isProjective(heads) {
  for (let dep = 1; dep < heads.length; dep++) {
    for (let word = Math.min(dep, heads[dep]) + 1; word < Math.max(dep, heads[dep]); word++) {
      if (!dominates(heads, heads[dep], word)) return false;
    }
  }
  return true;
}

/** Every single-root tree made of the arcs that are present. Practical up to seven words. */
export function allTrees({ size, values }) {
  const trees = [];
  const heads = new Array(size).fill(-1);
  const assign = (dep, hasRootChild) => {
    if (dep === size) {
      if (hasRootChild && isSingleRootTree(heads)) trees.push([...heads]);
      return;
    }
    for (let head = hasRootChild ? 1 : 0; head < size; head++) {
      if (head === dep || values[dep * size + head] === -Infinity) continue;
      heads[dep] = head;
      assign(dep + 1, hasRootChild || head === 0);
    }
  };
  assign(1, false);
  return trees;
}

export function treeScore({ size, values }, heads) {
  let score = 0;
  for (let dep = 1; dep < size; dep++) score += values[dep * size + heads[dep]];
  return score;
}

/** `-Infinity` if there are no trees. */
export function highest(trees, score) {
  return trees.reduce((best, tree) => Math.max(best, score(tree)), -Infinity);
}

export function enumeratedMarginals(arcs, trees = allTrees(arcs)) {
  const { size } = arcs;
  const best = highest(trees, (tree) => treeScore(arcs, tree));
  const weights = trees.map((tree) => Math.exp(treeScore(arcs, tree) - best));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const values = new Float64Array(size * size);
  trees.forEach((tree, index) => {
    for (let dep = 1; dep < size; dep++) values[dep * size + tree[dep]] += weights[index] / total;
  });
  return { logPartition: best + Math.log(total), marginals: { size, values } };
}

/** The [head, inner, outer, side] of each sibling part. A null `inner` opens a side, and a null `outer` closes it. */
export function siblingParts(heads) {
  const size = heads.length;
  const parts = [];
  for (let head = 0; head < size; head++) {
    for (const side of head === 0 ? ["right"] : ["left", "right"]) {
      const step = side === "left" ? -1 : 1;
      let inner = null;
      for (let word = head + step; word > 0 && word < size; word += step) {
        if (heads[word] !== head) continue;
        parts.push([head, inner, word, side]);
        inner = word;
      }
      parts.push([head, inner, null, side]);
    }
  }
  return parts;
}

/** The [grandparent, head, dep] of each chain of two arcs. */
export function grandparentParts(heads) {
  const parts = [];
  for (let dep = 1; dep < heads.length; dep++) if (heads[dep] !== 0) parts.push([heads[heads[dep]], heads[dep], dep]);
  return parts;
}

/** `sibling` and `grandparent` are functions of the parts above, and either may be missing. */
export function secondOrderScore({ arcs, sibling, grandparent }, heads) {
  let score = treeScore(arcs, heads);
  if (sibling) for (const part of siblingParts(heads)) score += sibling(...part);
  if (grandparent) for (const part of grandparentParts(heads)) score += grandparent(...part);
  return score;
}
