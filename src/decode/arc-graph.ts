import { type ArcScores, checkArcScore } from "./arc-scores.ts";

/** An arc graph lists the arcs that are present, numbered by dependent and then by head. */
export interface ArcGraph {
  /** The size counts the words and the root. */
  readonly size: number;
  readonly count: number;
  readonly head: Int32Array;
  readonly dep: Int32Array;
  /** The arcs into word m are `firstInto[m]` up to, but not including, `firstInto[m + 1]`. */
  readonly firstInto: Int32Array;
}

/** Lists the arcs whose score is finite. With `floorOf`, an arc that scores less than its word's floor is left out. */
export function arcGraphOf({ size, values }: ArcScores, floorOf?: (dep: number) => number): ArcGraph {
  const firstInto = new Int32Array(size + 1);
  const heads: number[] = [];
  for (let m = 1; m < size; m++) {
    const floor = Math.max(floorOf?.(m) ?? -Infinity, -Number.MAX_VALUE);
    for (let h = 0; h < size; h++) {
      const score = values[m * size + h];
      if (score < floor || h === m) continue;
      checkArcScore(score, h, m);
      heads.push(h);
    }
    firstInto[m + 1] = heads.length;
  }
  const [head, dep] = [new Int32Array(heads), new Int32Array(heads.length)];
  for (let m = 1, arc = 0; m < size; m++) while (arc < firstInto[m + 1]) dep[arc++] = m;
  return { size, count: head.length, head, dep, firstInto };
}

/** Takes the scores of the graph's arcs from a full table, in the graph's order. */
export function gatherArcScores({ count, head, dep }: ArcGraph, { size, values }: ArcScores): Float64Array {
  const scores = new Float64Array(count);
  for (let arc = 0; arc < count; arc++) scores[arc] = values[dep[arc] * size + head[arc]];
  return scores;
}

/** Counts the heads that a word can take. If there is only one, its arc is *forced*: every tree contains it. */
export function headCount({ firstInto }: ArcGraph, word: number): number {
  return firstInto[word + 1] - firstInto[word];
}

/** Returns the number of the arc head → dep, or -1 if it is absent. */
export function findArc(graph: ArcGraph, head: number, dep: number): number {
  for (let arc = graph.firstInto[dep]; arc < graph.firstInto[dep + 1]; arc++) {
    if (graph.head[arc] === head) return arc;
  }
  return -1;
}

/** Turns a tree given as the arc into each word into the head of each word. */
export function headsOf(graph: ArcGraph, tree: Int32Array): Int32Array {
  const heads = new Int32Array(graph.size);
  heads[0] = -1;
  for (let word = 1; word < graph.size; word++) heads[word] = graph.head[tree[word]];
  return heads;
}

/** Whether `heads` has one child of the root and no cycle. `visitedBy` is scratch space, at least as long. */
export function isTree(heads: Int32Array, visitedBy: Int32Array): boolean {
  visitedBy.fill(0);
  let rootChildren = 0;
  for (let start = 1; start < heads.length; start++) {
    if (heads[start] === 0 && ++rootChildren > 1) return false;
    let word = start;
    for (; word !== 0 && visitedBy[word] === 0; word = heads[word]) visitedBy[word] = start;
    if (visitedBy[word] === start) return false;
  }
  return true;
}
