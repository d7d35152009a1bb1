import { BorderedInverse } from "./bordered-inverse.ts";
import { Configuration, type Factor } from "./factor.ts";

const EPSILON = 1e-9;

/** The local problem of every factor: minimise ½‖q − a‖² − κ Σ α_y φ(y) over distributions α, where q = Σ α_y y. */
export interface LocalProblem {
  /** The targets a have a value for each link. */
  readonly targets: Float64Array;
  /** The factor's own scores φ are scaled by κ = 1/ρ. */
  ownScale: number;
  /** The solver writes its answer q here, with a value for each link. */
  readonly means: Float64Array;
  /** The solver uses this scratch space for a − q, with a value for each link. */
  readonly residuals: Float64Array;
  readonly maxRounds: number;
}

/**
 * Solves one factor's local problem with nothing but its MAP oracle (Martins et al. 2013). The optimum mixes only a few
 * configurations, and they change little between AD³ iterations, so a call mostly asks the oracle once.
 *
 * Members are numbered from 1, like the rows of the bordered matrix.
 */
export class ActiveSet {
  count = 0;
  /** The members are at 1..count. The oracle writes its next suggestion straight into the configuration after them. */
  readonly members: Configuration[] = [new Configuration(0)];
  /** Each member of the set has a weight α. */
  weights: Float64Array = new Float64Array(8);
  readonly inverse = new BorderedInverse();
  /** The right-hand side (1, val(y_1), …), where val(y) = a·y + κ φ(y) − baseline. */
  private values: Float64Array = new Float64Array(8);
  /** Subtracting the baseline from all values changes only τ, and keeps large scores from swamping the weights. */
  private baseline = 0;
  private column: Float64Array = new Float64Array(8);
  private product: Float64Array = new Float64Array(8);

  clear(): void {
    this.count = 0;
  }

  /** Writes the factor's q, always the mean of a valid distribution. Returns whether it is optimal. */
  solve(factor: Factor, problem: LocalProblem): boolean {
    if (!this.evaluateMembers(problem)) this.start(factor, problem.targets, problem.ownScale);
    for (let round = 0; round < problem.maxRounds; round++) {
      const outcome = this.improve(factor, problem);
      if (outcome === "optimal") return true;
      if (outcome === "unstable") this.start(factor, problem.targets, problem.ownScale);
    }
    this.writeMeans(factor, problem.means);
    return false;
  }

  /** Computes val(y) for each member. Returns false if there is no member, or one uses a deleted arc. */
  private evaluateMembers({ targets, ownScale }: LocalProblem): boolean {
    for (let i = 1; i <= this.count; i++) {
      const value = this.members[i].dot(targets) + ownScale * this.members[i].ownScore;
      if (value === -Infinity) return false;
      if (i === 1) this.baseline = value;
      this.values[i] = value - this.baseline;
    }
    return this.count > 0;
  }

  /** Starts afresh with the factor's best configuration under some weights, and returns its value. */
  start(factor: Factor, targets: Float64Array, ownScale: number): number {
    this.count = 0;
    const first = this.spare(factor);
    this.baseline = factor.maximise(targets, ownScale, first);
    this.count = 1;
    this.weights[1] = 1;
    this.values[0] = 1;
    this.values[1] = 0;
    this.inverse.reset(first.length);
    return this.baseline;
  }

  private improve(factor: Factor, problem: LocalProblem): "optimal" | "improved" | "unstable" {
    const candidate = this.spare(factor);
    const { weights, product: solution, count } = this;
    const { targets, ownScale, means, residuals } = problem;

    // (τ, z) = B · (1, val): the best mixture of the members, if weights could be negative.
    this.inverse.multiply(this.values, solution);
    let total = 0;
    let step = 1;
    let blocking = 0;
    for (let i = 1; i <= count; i++) {
      total += solution[i];
      if (solution[i] < 0 && weights[i] <= step * (weights[i] - solution[i])) {
        step = weights[i] / (weights[i] - solution[i]);
        blocking = i;
      }
    }
    if (!(Math.abs(total - 1) < 1e-6)) return "unstable";
    // α ← α + γ (z − α), as far as the first weight that reaches 0
    for (let i = 1; i <= count; i++) weights[i] = Math.max(0, weights[i] + step * (solution[i] - weights[i]));
    if (blocking > 0) return this.remove(blocking) ? "improved" : "unstable";

    // α is optimal if no configuration has val(y) − q·y > τ.
    this.writeMeans(factor, means);
    for (let link = factor.firstLink; link < factor.endLink; link++) residuals[link] = targets[link] - means[link];
    const best = factor.maximise(residuals, ownScale, candidate);
    if (best - this.baseline <= solution[0] + EPSILON || this.measureOverlaps(candidate)) return "optimal";

    weights[count + 1] = 0;
    this.values[count + 1] = candidate.dot(targets) + ownScale * candidate.ownScore - this.baseline;
    return this.insert(candidate) || this.exchange(candidate) ? "improved" : "unstable";
  }

  /** Sets the candidate's column r = (1, y_1·y, …, y_k·y). Returns whether it is a member already. */
  private measureOverlaps(candidate: Configuration): boolean {
    const { members, column } = this;
    column[0] = 1;
    for (let i = 1; i <= this.count; i++) {
      column[i] = members[i].overlap(candidate);
      if (column[i] === candidate.length && column[i] === members[i].length) return true;
    }
    return false;
  }

  private insert(candidate: Configuration): boolean {
    if (!this.inverse.insert(this.column, candidate.length, this.product)) return false;
    this.count++;
    return true;
  }

  /**
   * Admits a candidate y = Σ d_i y_i that would make K singular. Moving weight to it along d leaves q as it is and
   * raises the expected φ, so weight is moved until a member has none left, and the candidate takes that member's
   * place.
   */
  private exchange(candidate: Configuration): boolean {
    const { weights, product: d, count } = this;
    let step = Infinity;
    let leaving = 0;
    for (let i = 1; i <= count; i++) {
      if (d[i] > EPSILON && weights[i] / d[i] < step) {
        step = weights[i] / d[i];
        leaving = i;
      }
    }
    if (leaving === 0) return false;
    for (let i = 1; i <= count; i++) weights[i] = Math.max(0, weights[i] - step * d[i]);
    weights[count + 1] = step;
    if (!this.remove(leaving)) return false;
    this.move(count + 1, count);
    this.measureOverlaps(candidate);
    return this.insert(candidate);
  }

  private remove(member: number): boolean {
    if (!this.inverse.remove(member)) return false;
    this.move(this.count--, member);
    return true;
  }

  /** Moves a member. The configuration that it displaces stays in the list, so that its buffer is used again. */
  private move(from: number, to: number): void {
    const displaced = this.members[to];
    this.members[to] = this.members[from];
    this.members[from] = displaced;
    this.weights[to] = this.weights[from];
    this.values[to] = this.values[from];
  }

  writeMeans({ firstLink, endLink }: Factor, means: Float64Array): void {
    for (let link = firstLink; link < endLink; link++) means[link] = 0;
    for (let i = 1; i <= this.count; i++) {
      const { links, length } = this.members[i];
      const weight = this.weights[i];
      for (let j = 0; j < length; j++) means[links[j]] += weight;
    }
  }

  /** Returns the unused configuration after the last member, having made room for it in every vector. */
  private spare({ maxActive }: Factor): Configuration {
    const index = this.count + 1;
    if (index === this.members.length) this.members.push(new Configuration(maxActive));
    if (index === this.weights.length) {
      this.weights = doubled(this.weights);
      this.values = doubled(this.values);
      this.column = doubled(this.column);
      this.product = doubled(this.product);
    }
    this.members[index].reserve(maxActive);
    return this.members[index];
  }
}

function doubled(vector: Float64Array): Float64Array {
  const larger = new Float64Array(2 * vector.length);
  larger.set(vector);
  return larger;
}
