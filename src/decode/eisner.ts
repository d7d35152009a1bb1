import { type ArcScores, checkArcScore, noTree } from "./arc-scores.ts";

/**
 * Finds a best projective tree with exactly one child of the root (Eisner 1996), in O(n³). Returns the head of each
 * word, with -1 for node 0.
 */
export function eisner(arcs: ArcScores): Int32Array {
  const { size, values } = arcs;
  if (size === 1) return Int32Array.of(-1);
  const chart = new Chart(arcs);

  // The root stays out of the chart: its one child spans the whole sentence.
  let top = 0;
  let best = -Infinity;
  for (let word = 1; word < size; word++) {
    const score = checkArcScore(values[word * size], 0, word) + chart.spanning(word);
    if (score > best) {
      best = score;
      top = word;
    }
  }
  if (top === 0) throw noTree("projective tree");
  return chart.treeUnder(top);
}

/**
 * C(h, e) is the best score of the head h with its descendants on one side, as far as the word e.
 * I(h, m) is the best score of the arc h → m with everything between its ends.
 */
class Chart {
  private readonly size: number;
  /** C(h, e) at `h * size + e`. */
  private readonly complete: Float64Array;
  /** C(h, e) again at `e * size + h`, so that every search for a split reads two contiguous rows. */
  private readonly completeByEnd: Float64Array;
  /** I(h, m) at `h * size + m`. */
  private readonly incomplete: Float64Array;
  /** The latest search found its maximum at this split. Searching again later is cheaper than storing every split. */
  private split = 0;

  constructor({ size, values }: ArcScores) {
    this.size = size;
    this.complete = new Float64Array(size * size);
    this.completeByEnd = new Float64Array(size * size);
    this.incomplete = new Float64Array(size * size);
    const { complete, completeByEnd, incomplete } = this;
    for (let right = 2; right < size; right++) {
      for (let left = right - 1; left > 0; left--) {
        const rightwards = left * size + right;
        const leftwards = right * size + left;
        const between = this.bestBetween(left, right);
        incomplete[rightwards] = between + checkArcScore(values[leftwards], left, right);
        incomplete[leftwards] = between + checkArcScore(values[rightwards], right, left);
        complete[rightwards] = completeByEnd[leftwards] = this.bestComplete(left, right);
        complete[leftwards] = completeByEnd[rightwards] = this.bestComplete(right, left);
      }
    }
  }

  /** Returns the best score of the whole sentence with `word` as the root's child. */
  spanning(word: number): number {
    return this.complete[word * this.size + 1] + this.complete[word * this.size + this.size - 1];
  }

  treeUnder(top: number): Int32Array {
    const heads = new Int32Array(this.size);
    heads[0] = -1;
    const spans: [head: number, end: number][] = [
      [top, 1],
      [top, this.size - 1],
    ];
    for (let span = spans.pop(); span !== undefined; span = spans.pop()) {
      const [head, end] = span;
      if (head === end) continue;
      this.bestComplete(head, end);
      const dep = this.split;
      heads[dep] = head;
      const left = Math.min(head, dep);
      const right = Math.max(head, dep);
      this.bestBetween(left, right);
      spans.push([dep, end], [left, this.split], [right, this.split + 1]);
    }
    return heads;
  }

  /** max over l ≤ k < r of C(l, k) + C(r, k + 1) */
  private bestBetween(left: number, right: number): number {
    return this.bestSum(this.complete, left * this.size, this.complete, right * this.size + 1, left, right);
  }

  /** C(h, e) = max over the outermost child m of I(h, m) + C(m, e) */
  private bestComplete(head: number, end: number): number {
    const from = head < end ? head + 1 : end;
    const to = head < end ? end + 1 : head;
    return this.bestSum(this.incomplete, head * this.size, this.completeByEnd, end * this.size, from, to);
  }

  private bestSum(a: Float64Array, aRow: number, b: Float64Array, bRow: number, from: number, to: number): number {
    let best = -Infinity;
    let split = from;
    for (let k = from; k < to; k++) {
      const sum = a[aRow + k] + b[bRow + k];
      if (sum > best) {
        best = sum;
        split = k;
      }
    }
    this.split = split;
    return best;
  }
}
