import type { PartValues } from "../parts.ts";
import { doubles } from "../small-arrays.ts";
import { type FactorGraph, MAX_DEGREE } from "./factor-graph.ts";
import { Incumbent } from "./incumbent.ts";
import { type Iterate, Relaxation } from "./relaxation.ts";
import { warmStart } from "./warm-start.ts";

/**
 * - `certified`: the bounds meet, so no tree over the candidate arcs is better.
 * - `converged`: the relaxation is solved but a gap remains, normally because its optimum is fractional.
 * - `iteration-limit`: neither.
 */
export type SearchStatus = "certified" | "converged" | "iteration-limit";

export interface SearchOptions {
  maxIterations: number;
  stepSize: number;
  /** The search takes at most this many iterations over all its problems. */
  budget: number;
}

/** A problem of branch and bound is the whole problem, or what is left of it after some arcs are deleted. */
interface Problem extends Iterate {
  /** The bound is the least dual value seen for this problem or for one that contains it. */
  bound: number;
}

/** Closes the gap between the best tree found and the dual bound: by AD³, and then by branch and bound. */
export class Search {
  readonly incumbent: Incumbent;
  /** The number of iterations of AD³ over all problems. */
  iterations = 0;
  /** The number of problems that branch and bound has taken up. */
  branches = 0;
  private readonly graph: FactorGraph;
  private readonly maxIterations: number;
  private readonly budget: number;
  private readonly whole: Problem;
  /** The open problems are those that may still hold a better tree. */
  private readonly open: Problem[];
  /** The relaxation is built on first use, because the first bound certifies most sentences. */
  private relaxation: Relaxation | undefined;

  constructor(graph: FactorGraph, { maxIterations, stepSize, budget }: SearchOptions) {
    this.graph = graph;
    this.maxIterations = maxIterations;
    this.budget = budget;
    this.incumbent = new Incumbent(graph);
    const division = warmStart(graph, this.incumbent);
    const consensus = doubles(graph.layout.arcs.count);
    for (let word = 1; word < graph.layout.arcs.size; word++) consensus[this.incumbent.tree[word]] = 1;
    // ρ = 2η, because the solver of Martins et al., whose step size η is, penalises both states of a binary variable.
    const penalty = 2 * stepSize;
    const { shares, offset } = division;
    this.whole = { shares, offset, consensus, penalty, bound: graph.upperBound(division) };
    this.open = [this.whole];
  }

  /** Returns a score that no tree over the candidate arcs exceeds. */
  upperBound(): number {
    return this.open.reduce((highest, { bound }) => Math.max(highest, bound), this.incumbent.score);
  }

  /** Runs AD³ on the whole problem. */
  relax(): SearchStatus {
    return this.tighten(this.whole);
  }

  /** Returns the solution that `relax` reached: the incumbent if it is certified, and otherwise the last iterate. */
  relaxedValues(): PartValues {
    if (this.relaxation !== undefined && !this.isClosed(this.whole)) return this.relaxation.values();
    return this.incumbent.parts.indicators(this.incumbent.tree);
  }

  /** Branches depth first, after `relax`. Returns whether the search finished, which certifies the incumbent. */
  branchAndBound(maxBranches: number): boolean {
    const { open } = this;
    for (let problem = open.pop(); problem !== undefined; problem = open.pop()) {
      if (this.isClosed(problem)) continue;
      if (this.branches >= maxBranches || this.iterations >= this.budget) {
        open.push(problem);
        return false;
      }
      if (problem !== this.whole) {
        this.branches++;
        if (!this.round(problem) || this.tighten(problem) === "certified") continue;
      }
      open.push(...this.split(problem));
    }
    return true;
  }

  release(): void {
    this.relaxation?.release();
  }

  private isClosed({ bound, offset }: Problem): boolean {
    return this.incumbent.meets(bound, offset);
  }

  /** Martins et al. stop at a residual of 1e-3, which is often a few iterations short of closing a small gap. */
  private hasConverged({ bound }: Problem, residual: number): boolean {
    return residual < Math.min(1e-3, 0.01 * (bound - this.incumbent.score));
  }

  private tighten(problem: Problem): SearchStatus {
    if (this.isClosed(problem)) return "certified";
    this.relaxation?.moveTo(problem);
    this.relaxation ??= new Relaxation(this.graph, problem);
    const { relaxation } = this;
    const maxIterations = Math.min(this.maxIterations, this.budget - this.iterations);
    for (let iteration = 1; iteration <= maxIterations; iteration++) {
      this.iterations++;
      const residual = relaxation.step();
      if (!this.hasConverged(problem, residual) && iteration < maxIterations && !isTimeToCheck(iteration)) continue;
      problem.bound = Math.min(problem.bound, relaxation.upperBound());
      if (!this.isClosed(problem)) this.incumbent.propose(problem.consensus);
      if (this.isClosed(problem)) return "certified";
      if (this.hasConverged(problem, residual)) return "converged";
    }
    return "iteration-limit";
  }

  /** Proposes the tree nearest the consensus that uses no deleted arc. Returns whether there is one. */
  private round({ shares, consensus }: Problem): boolean {
    const weights = consensus.map((mean, arc) => (shares[arc] === -Infinity ? -Infinity : mean));
    return this.incumbent.propose(weights) !== "no tree";
  }

  /** Splits a problem of several trees by forcing or deleting its most doubtful arc. The likelier half comes last. */
  private split(problem: Problem): Problem[] {
    const doubtful = this.mostDoubtfulArc(problem);
    if (doubtful < 0) return [];
    const { dep, firstInto } = this.graph.layout.arcs;
    const without = copy(problem);
    const forced = copy(problem);
    for (let arc = firstInto[dep[doubtful]]; arc < firstInto[dep[doubtful] + 1]; arc++) {
      this.deleteArc(arc === doubtful ? without : forced, arc);
    }
    return problem.consensus[doubtful] < 0.5 ? [forced, without] : [without, forced];
  }

  /** Finds the arc whose mean is nearest ½ among those whose word still has another head, or else returns -1. */
  private mostDoubtfulArc({ shares, consensus }: Problem): number {
    const { size, firstInto } = this.graph.layout.arcs;
    const distance = (arc: number): number => (arc < 0 ? Infinity : Math.abs(consensus[arc] - 0.5));
    let doubtful = -1;
    for (let word = 1; word < size; word++) {
      let remaining = 0;
      let nearest = -1;
      for (let arc = firstInto[word]; arc < firstInto[word + 1]; arc++) {
        if (shares[arc] === -Infinity) continue;
        remaining++;
        if (distance(arc) < distance(nearest)) nearest = arc;
      }
      if (remaining > 1 && distance(nearest) < distance(doubtful)) doubtful = nearest;
    }
    return doubtful;
  }

  /** Deletes an arc. No oracle picks it again, so its q and p stay 0, and the other arcs' shares still add up. */
  private deleteArc({ shares, consensus }: Problem, arc: number): void {
    const { degree, linksOfArc } = this.graph;
    for (let i = 0; i < degree[arc]; i++) shares[linksOfArc[arc * MAX_DEGREE + i]] = -Infinity;
    consensus[arc] = 0;
  }
}

/** A check of the bounds costs about an iteration. Certificates come early or late, so checks thin out over time. */
function isTimeToCheck(iteration: number): boolean {
  return iteration % (iteration <= 10 ? 2 : 5) === 0;
}

function copy({ shares, offset, consensus, penalty, bound }: Problem): Problem {
  return { shares: shares.slice(), offset, consensus: consensus.slice(), penalty, bound };
}
