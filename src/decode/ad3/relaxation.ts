import { headCount } from "../arc-graph.ts";
import type { PartValues } from "../parts.ts";
import { doubles, integers } from "../small-arrays.ts";
import { ActiveSet, type LocalProblem } from "./active-set.ts";
import { type Division, type FactorGraph, MAX_DEGREE } from "./factor-graph.ts";

/** A factor is not solved again for a change in its local problem that is smaller than this. */
const STILL = 1e-12;
const ADAPT_EVERY = 10;
const REFRESH_EVERY = 50;

/** Active sets outlive their sentence, because growing their buffers would cost more than most decodes. */
const idleSets: ActiveSet[] = [];

/** An iterate holds all that AD³ needs to carry on from where it stands. */
export interface Iterate extends Division {
  /** The consensus p has a value for each arc. */
  readonly consensus: Float64Array;
  /** The penalty is ρ in the equations. */
  penalty: number;
}

/**
 * AD³ (Martins et al. 2011, 2013): ADMM on the linear relaxation in which each factor holds a distribution over its
 * configurations, and all must agree on every arc's mean. Forced arcs stay at 1 and take no part in the updates.
 */
export class Relaxation {
  private readonly graph: FactorGraph;
  private readonly sets: ActiveSet[] = [];
  private readonly local: LocalProblem;
  private readonly arcOfLink: Int32Array;
  private readonly factorOfLink: Int32Array;
  private readonly freeArcs: number[] = [];
  private readonly freeLinkCount: number = 0;
  /** A factor is stale if its local problem has changed since it was last solved to optimality. */
  private readonly stale: Int32Array;
  /** A factor's bound is its term of the dual, or NaN if its shares have changed since that was computed. */
  private readonly bounds: Float64Array;
  private iterate: Iterate;
  private steps = 0;

  /** The relaxation updates the iterate `start` in place. */
  constructor(graph: FactorGraph, start: Iterate) {
    const { linkCount, factors, degree, linksOfArc } = graph;
    const { arcs } = graph.layout;
    this.graph = graph;
    this.iterate = start;
    this.stale = integers(factors.length);
    this.bounds = doubles(factors.length);
    this.local = {
      targets: doubles(linkCount),
      ownScale: 1 / start.penalty,
      means: doubles(linkCount),
      residuals: doubles(linkCount),
      maxRounds: 10,
    };
    this.arcOfLink = integers(linkCount);
    this.factorOfLink = integers(linkCount);
    for (let f = 0; f < factors.length; f++) {
      this.sets.push(idleSets.pop() ?? new ActiveSet());
      for (let link = factors[f].firstLink; link < factors[f].endLink; link++) this.factorOfLink[link] = f;
    }
    for (let arc = 0; arc < arcs.count; arc++) {
      for (let i = 0; i < degree[arc]; i++) this.arcOfLink[linksOfArc[arc * MAX_DEGREE + i]] = arc;
      if (headCount(arcs, arcs.dep[arc]) === 1) continue;
      this.freeArcs.push(arc);
      this.freeLinkCount += degree[arc];
    }
    for (let f = 0; f < factors.length; f++) this.startFactor(f);
  }

  /**
   * A factor starts from its best configuration under its shares. For most factors that is the consensus, and so it
   * solves their local problem already.
   */
  private startFactor(f: number): void {
    const { shares, consensus } = this.iterate;
    const factor = this.graph.factors[f];
    const { means } = this.local;
    this.bounds[f] = this.sets[f].start(factor, shares, 1);
    this.sets[f].writeMeans(factor, means);
    let link = factor.firstLink;
    while (link < factor.endLink && means[link] === consensus[this.arcOfLink[link]]) link++;
    this.stale[f] = Number(link < factor.endLink);
  }

  /** Carries on from another iterate of the same graph, which it updates in place. */
  moveTo(iterate: Iterate): void {
    this.iterate = iterate;
    this.steps = 0;
    this.stale.fill(1);
    this.bounds.fill(Number.NaN);
  }

  /** Takes one iteration, and returns the larger of the primal and dual residuals, which certifies no tree. */
  step(): number {
    this.solveLocalProblems();
    const { shares, consensus, penalty } = this.iterate;
    const { degree, linksOfArc } = this.graph;
    const { freeArcs, factorOfLink, stale, bounds } = this;
    const { means } = this.local;
    let disagreement = 0;
    let movement = 0;
    for (let i = 0; i < freeArcs.length; i++) {
      const arc = freeArcs[i];
      const first = arc * MAX_DEGREE;
      const end = first + degree[arc];
      // p_e ← the mean of q_{f,e}
      let mean = 0;
      for (let j = first; j < end; j++) mean += means[linksOfArc[j]];
      mean /= degree[arc];
      let spread = 0;
      for (let j = first; j < end; j++) spread += square(means[linksOfArc[j]] - mean);
      const moved = square(mean - consensus[arc]);
      if (spread + moved < STILL * STILL) continue;

      consensus[arc] = mean;
      disagreement += spread;
      movement += degree[arc] * moved;
      for (let j = first; j < end; j++) {
        // λ_{f,e} ← λ_{f,e} − ρ (q_{f,e} − p_e), which leaves the sum of the arc's shares as it was
        const link = linksOfArc[j];
        shares[link] -= penalty * (means[link] - mean);
        stale[factorOfLink[link]] = 1;
        bounds[factorOfLink[link]] = Number.NaN;
      }
    }

    const primalResidual = Math.sqrt(disagreement / Math.max(1, this.freeLinkCount));
    const dualResidual = Math.sqrt(movement / Math.max(1, this.freeLinkCount));
    this.steps++;
    if (this.steps % ADAPT_EVERY === 0) this.adaptPenalty(primalResidual, dualResidual);
    if (this.steps % REFRESH_EVERY === 0) stale.fill(1);
    return Math.max(primalResidual, dualResidual);
  }

  /** Computes the dual value of the current shares. It may rise as well as fall from one iteration to the next. */
  upperBound(): number {
    const { graph, bounds } = this;
    let bound = this.iterate.offset;
    for (let f = 0; f < bounds.length; f++) {
      if (Number.isNaN(bounds[f])) bounds[f] = graph.factorBound(graph.factors[f], this.iterate.shares);
      bound += bounds[f];
    }
    return bound;
  }

  /** Returns the latest values: p for an arc, and for any other part the weight of the configurations that have it. */
  values(): PartValues {
    const values = this.graph.valuesOutsideAutomata(this.iterate.consensus);
    this.graph.automata.forEach((automaton, index) => {
      const { count, members, weights } = this.sets[index + 1];
      for (let i = 1; i <= count; i++) automaton.addParts(members[i], weights[i], values);
    });
    return values;
  }

  /** Hands the buffers on to the next sentence. Nothing else may be called afterwards. */
  release(): void {
    // The sets are pushed in reverse, so that the tree factor's large set goes to a tree factor again.
    for (let set = this.sets.pop(); set !== undefined; set = this.sets.pop()) {
      set.clear();
      idleSets.push(set);
    }
  }

  private solveLocalProblems(): void {
    const { shares, consensus, penalty } = this.iterate;
    const { factors } = this.graph;
    const { local, stale, arcOfLink } = this;
    const { targets } = local;
    const ownScale = 1 / penalty;
    local.ownScale = ownScale;
    for (let f = 0; f < factors.length; f++) {
      if (stale[f] === 0) continue;
      const { firstLink, endLink } = factors[f];
      // a_e = p_e + (θ_e / deg(e) + λ_{f,e}) / ρ
      for (let link = firstLink; link < endLink; link++) {
        targets[link] = consensus[arcOfLink[link]] + shares[link] * ownScale;
      }
      if (this.sets[f].solve(factors[f], local)) stale[f] = 0;
    }
  }

  /** Adapts ρ as Martins et al. do: it rises while the factors disagree, and falls while the consensus drifts. */
  private adaptPenalty(primalResidual: number, dualResidual: number): void {
    const { iterate } = this;
    if (primalResidual > 100 * dualResidual && iterate.penalty < 200) iterate.penalty *= 2;
    else if (dualResidual > 10 * primalResidual && iterate.penalty > 0.002) iterate.penalty /= 2;
    else return;
    this.stale.fill(1);
  }
}

function square(x: number): number {
  return x * x;
}
