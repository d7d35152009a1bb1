/**
 * A factor is a subproblem that can be maximised exactly. It sees some arcs, each through a *link* of its own. The
 * links of all factors are numbered together, so one array holds a number for every (factor, arc) pair.
 */
export interface Factor {
  readonly firstLink: number;
  readonly endLink: number;
  /** One configuration switches on at most this many links. */
  readonly maxActive: number;
  /**
   * The MAP oracle: finds the configuration y with the highest weights·y + ownScale · φ(y), writes it to `best` and
   * returns that value. `weights` is by link, and `-Infinity` forbids one. Returns `-Infinity` if nothing is allowed.
   */
  maximise(weights: Float64Array, ownScale: number, best: Configuration): number;
}

/** A configuration is one legal 0/1 setting of a factor's links. */
export class Configuration {
  /** The links that are on are the first `length` of these, in ascending order. */
  links: Int32Array;
  length = 0;
  /** φ(y): the total score of the second-order parts that the setting brings about. */
  ownScore = 0;

  constructor(capacity: number) {
    this.links = new Int32Array(capacity);
  }

  reserve(capacity: number): void {
    if (this.links.length < capacity) this.links = new Int32Array(capacity);
  }

  dot(weights: Float64Array): number {
    const { links, length } = this;
    let sum = 0;
    for (let i = 0; i < length; i++) sum += weights[links[i]];
    return sum;
  }

  /** y·y′: the number of links that are on in both. */
  overlap(other: Configuration): number {
    let shared = 0;
    for (let i = 0, j = 0; i < this.length && j < other.length; ) {
      const difference = this.links[i] - other.links[j];
      if (difference === 0) shared++;
      if (difference <= 0) i++;
      if (difference >= 0) j++;
    }
    return shared;
  }
}
