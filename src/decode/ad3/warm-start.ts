import { headCount } from "../arc-graph.ts";
import { doubles } from "../small-arrays.ts";
import { type Division, type FactorGraph, MAX_DEGREE } from "./factor-graph.ts";
import type { Incumbent } from "./incumbent.ts";

const MAX_CLIMBS = 3;

/**
 * Improves the incumbent, and divides the scores so that every factor is likely to prefer it.
 *
 * Martins et al. start from an even split of θ. Here the second-order parts are first linearised round the incumbent,
 * giving each arc an *effective* score; that is split evenly, and each automaton's own slope is taken off its share.
 * All factors then agree about changing any one arc, so the dual bound is tight at once unless changes interact by
 * more than their margins. Any division has the same relaxed optimum.
 */
export function warmStart(graph: FactorGraph, incumbent: Incumbent): Division {
  const slopes = doubles(graph.linkCount);
  const effective = doubles(graph.layout.arcs.count);
  linearise(graph, incumbent.tree, slopes, effective);
  for (let climb = 0; climb < MAX_CLIMBS && incumbent.propose(effective) === "better"; climb++) {
    linearise(graph, incumbent.tree, slopes, effective);
  }
  return divide(graph, slopes, effective);
}

/** θ̃_e = θ_e + Σ_f δ_{f,e} */
function linearise(graph: FactorGraph, tree: Int32Array, slopes: Float64Array, effective: Float64Array): void {
  const { automata, arcScores, degree, linksOfArc } = graph;
  for (let at = 0; at < automata.length; at++) automata[at].linearise(tree, slopes);
  for (let arc = 0; arc < effective.length; arc++) {
    let score = arcScores[arc];
    for (let i = 1; i < degree[arc]; i++) score += slopes[linksOfArc[arc * MAX_DEGREE + i]];
    effective[arc] = score;
  }
}

function divide(graph: FactorGraph, slopes: Float64Array, effective: Float64Array): Division {
  const { degree, linksOfArc } = graph;
  const { arcs } = graph.layout;
  const shares = doubles(graph.linkCount);
  let offset = graph.fixedScore;
  for (let word = 1; word < arcs.size; word++) {
    const first = arcs.firstInto[word];
    const end = arcs.firstInto[word + 1];
    if (headCount(arcs, word) === 1) {
      offset += graph.arcScores[first];
      continue;
    }
    // A word takes exactly one head, so a constant can move from all its arcs to the offset. With the midpoint of the
    // best two gone, the heads' automata want the word's best arc and no other.
    const centre = midpointOfBestTwo(effective, first, end);
    offset += centre;
    for (let arc = first; arc < end; arc++) {
      const evenShare = (effective[arc] - centre) / degree[arc];
      for (let i = 0; i < degree[arc]; i++) {
        const link = linksOfArc[arc * MAX_DEGREE + i];
        shares[link] = evenShare - slopes[link];
      }
    }
  }
  return { shares, offset };
}

function midpointOfBestTwo(scores: Float64Array, from: number, to: number): number {
  let best = -Infinity;
  let second = -Infinity;
  for (let i = from; i < to; i++) {
    if (scores[i] > best) {
      second = best;
      best = scores[i];
    } else if (scores[i] > second) second = scores[i];
  }
  return (best + second) / 2;
}
