// Linear chains: a sequence of tags scores Σᵢ [ transition(tᵢ₋₁, tᵢ) + emission(i, tᵢ) ]. All of it is O(words · tags²).

export interface ChainScores {
  readonly tags: number;
  /** A tag's score is at `word * tags + tag`. `-Infinity` rules a tag out, but each word must keep one. */
  readonly emissions: Float64Array;
  /** A step's score is at `previous * tags + tag`. One more row, the last, stands for the start of the sentence. */
  readonly transitions: Float64Array;
}

/** The marginals say how often each emission and transition is expected to be used, in the scores' layout. */
export interface ChainMarginals extends Omit<ChainScores, "tags"> {
  /** log Σ exp(score) over all sequences. */
  readonly logPartition: number;
}

/** Finds the best sequence of tags (Viterbi 1967). */
export function viterbi({ tags, emissions, transitions }: ChainScores): Int32Array {
  const best = emissions.slice();
  const from = new Int32Array(emissions.length);
  for (let tag = 0; tag < tags; tag++) best[tag] += transitions[tags * tags + tag];
  for (let row = tags; row < best.length; row += tags) {
    for (let tag = 0; tag < tags; tag++) {
      let highest = -Infinity;
      for (let previous = 0; previous < tags; previous++) {
        const score = best[row - tags + previous] + transitions[previous * tags + tag];
        if (score <= highest) continue;
        highest = score;
        from[row + tag] = previous;
      }
      best[row + tag] += highest;
    }
  }
  const path = new Int32Array(emissions.length / tags);
  const last = best.subarray(best.length - tags);
  for (let word = path.length - 1, tag = last.indexOf(Math.max(...last)); word >= 0; word--) {
    path[word] = tag;
    tag = from[word * tags + tag];
  }
  return path;
}

/** Computes the marginals by forward-backward, rescaled at each word so that nothing overflows (Rabiner 1989). */
export function chainMarginals({ tags, emissions, transitions }: ChainScores): ChainMarginals {
  const words = emissions.length / tags;
  const steps = transitions.slice();
  let logPartition = words * exponentiate(steps);
  const weights = emissions.slice();
  const forward = new Float64Array(emissions.length);

  // αᵢ(t) = wᵢ(t) · Σₛ αᵢ₋₁(s) · step(s, t), with each wᵢ divided by whatever makes αᵢ sum to 1.
  for (let row = 0; row < forward.length; row += tags) {
    logPartition += exponentiate(weights.subarray(row, row + tags));
    if (row === 0) forward.set(steps.subarray(tags * tags));
    for (let previous = 0; row > 0 && previous < tags; previous++) {
      const reached = forward[row - tags + previous];
      for (let tag = 0; tag < tags; tag++) forward[row + tag] += reached * steps[previous * tags + tag];
    }
    let total = 0;
    for (let at = row; at < row + tags; at++) total += forward[at] * weights[at];
    for (let at = row; at < row + tags; at++) {
      weights[at] /= total;
      forward[at] *= weights[at];
    }
    logPartition += Math.log(total);
  }

  // βᵢ₋₁(s) = Σₜ step(s, t) · wᵢ(t) · βᵢ(t), and each term times αᵢ₋₁(s) is the probability of that transition.
  const backward = new Float64Array(emissions.length).fill(1);
  const used = new Float64Array(transitions.length);
  for (let row = forward.length - tags; row > 0; row -= tags) {
    for (let previous = 0; previous < tags; previous++) {
      let sum = 0;
      for (let tag = 0; tag < tags; tag++) {
        const onward = steps[previous * tags + tag] * weights[row + tag] * backward[row + tag];
        used[previous * tags + tag] += forward[row - tags + previous] * onward;
        sum += onward;
      }
      backward[row - tags + previous] = sum;
    }
  }
  for (let at = 0; at < forward.length; at++) forward[at] *= backward[at];
  used.set(forward.subarray(0, tags), tags * tags);
  return { logPartition, emissions: forward, transitions: used };
}

/** Turns scores into exp(score − maximum), and returns that maximum. */
function exponentiate(scores: Float64Array): number {
  let highest = -Infinity;
  for (let i = 0; i < scores.length; i++) highest = Math.max(highest, scores[i]);
  for (let i = 0; i < scores.length; i++) scores[i] = Math.exp(scores[i] - highest);
  return highest;
}
