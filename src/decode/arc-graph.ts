import { type ArcScores, checkArcScore } from "./arc-scores.ts";
import { doubles, integers } from "./small-arrays.ts";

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

/** Lists the arcs that are present: all of them, or those `among` some, which are `dep * size + head` in rising order. */
export function arcGraphOf({ size, values }: ArcScores, among?: Int32Array): ArcGraph {
  const firstInto = integers(size + 1);
  const most = among ? among.length : size * size;
  const head = integers(most);
  const dep = integers(most);
  let count = 0;
  for (let m = 1, at = among ? 0 : size; m < size; m++) {
    for (; at < most && (among ? among[at] : at) < (m + 1) * size; at++) {
      const arc = among ? among[at] : at;
      if (values[arc] === -Infinity || arc === m * size + m) continue;
      checkArcScore(values[arc], arc - m * size, m);
      head[count] = arc - m * size;
      dep[count++] = m;
    }
    firstInto[m + 1] = count;
  }
  return count < most
    ? { size, count, head: head.subarray(0, count), dep: dep.subarray(0, count), firstInto }
    : { size, count, head, dep, firstInto };
}

/** Takes the scores of the graph's arcs from a full table, in the graph's order. */
export function gatherArcScores({ count, head, dep }: ArcGraph, { size, values }: ArcScores): Float64Array {
  const scores = doubles(count);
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
