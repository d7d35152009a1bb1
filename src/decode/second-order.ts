import { FactorGraph } from "./ad3/factor-graph.ts";
import { Search, type SearchStatus } from "./ad3/search.ts";
import { headsOf } from "./arc-graph.ts";
import { checkPartScores, type PartLayout, type PartScores, type PartValues } from "./parts.ts";

export interface SecondOrderOptions {
  /** AD³ takes at most this many iterations on the relaxation and on each branch. The default is 500. */
  maxIterations?: number;
  /** The step size η starts here and then adapts. The default is 0.5, where Fonseca & Martins (2020) use 0.05. */
  stepSize?: number;
  /** Branch and bound takes at most this many problems, by default 100. The paper's plain rounding is 0. */
  maxBranches?: number;
}

export const secondOrderDefaults: Readonly<Required<SecondOrderOptions>> = {
  maxIterations: 500,
  stepSize: 0.5,
  maxBranches: 100,
};

export interface SecondOrderTree {
  /** The head of each word, with -1 for node 0. */
  heads: Int32Array;
  /** The total of the tree's arc, sibling and grandparent scores. */
  score: number;
  /** No tree over the candidate arcs scores more, beyond a relative tolerance of 1e-6. */
  upperBound: number;
  status: SearchStatus;
  /** Whether the relaxation alone gave the certificate. */
  certifiedWithoutBranching: boolean;
  /** The number of iterations of AD³, branch and bound included. It is 0 if the first bound was already tight. */
  iterations: number;
  /** The number of branch-and-bound problems. */
  branches: number;
}

export interface RelaxedSolution {
  /** Every part has a value in [0, 1], all from one iteration. A certified tree's values are its indicators. */
  values: PartValues;
  upperBound: number;
  status: SearchStatus;
  iterations: number;
}

/**
 * Finds the best tree that AD³ and a capped branch and bound can reach. The exact problem is NP-hard, so `budget` can
 * cap the iterations of the whole search.
 */
export function bestSecondOrderTree(
  layout: PartLayout,
  scores: PartScores,
  options: SecondOrderOptions = {},
  budget = Infinity,
): SecondOrderTree {
  const search = startSearch(layout, scores, options, budget);
  const relaxedStatus = search.relax();
  const finished = search.branchAndBound(options.maxBranches ?? secondOrderDefaults.maxBranches);
  search.release();
  return {
    heads: headsOf(layout.arcs, search.incumbent.tree),
    score: search.incumbent.score,
    upperBound: search.upperBound(),
    status: finished ? "certified" : relaxedStatus,
    certifiedWithoutBranching: relaxedStatus === "certified",
    iterations: search.iterations,
    branches: search.branches,
  };
}

/** Solves the linear relaxation without rounding it, for the hinge loss Σ score · (value − gold indicator). */
export function relaxSecondOrder(
  layout: PartLayout,
  scores: PartScores,
  options: Omit<SecondOrderOptions, "maxBranches"> = {},
): RelaxedSolution {
  const search = startSearch(layout, scores, options);
  const status = search.relax();
  const values = search.relaxedValues();
  search.release();
  return { values, upperBound: search.upperBound(), status, iterations: search.iterations };
}

function startSearch(layout: PartLayout, scores: PartScores, options: SecondOrderOptions, budget = Infinity): Search {
  const { maxIterations = secondOrderDefaults.maxIterations, stepSize = secondOrderDefaults.stepSize } = options;
  return new Search(new FactorGraph(layout, checkPartScores(layout, scores)), { maxIterations, stepSize, budget });
}
