// Logistic regression over hashed features. A decision costs a few dozen table look-ups, on any back end.
import type { Floats } from "../../nn/matrix.ts";

export const WEIGHT_COUNT = 2 ** 18;

/** Given a list of features, whether the answer is yes: a positive score. */
export type Scorer = (features: Int32Array) => number;

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return ((product ^ (product >>> 15)) + 0x3c6ef372) | 0;
}

export function hashOf(text: string): number {
  let hash = 7;
  for (let at = 0; at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

/** Equal values in different places of the list are different features. */
const slotOf = (feature: number, place: number): number => mix(feature, place) & (WEIGHT_COUNT - 1);

/** The weights begin at `offset`. */
export function linearScore(weights: Floats, offset: number, features: Int32Array, count = features.length): number {
  let score = 0;
  for (let place = 0; place < count; place++) score += weights[offset + slotOf(features[place], place)];
  return score;
}

/** Each call makes one AdaGrad update (Duchi et al. 2011) from the first `count` features. */
export function linearLearner(
  weights: Floats,
  rate: number,
): (features: Int32Array, answer: boolean, count?: number) => void {
  const squares = new Float32Array(WEIGHT_COUNT).fill(0.1);
  return (features, answer, count = features.length) => {
    const gradient = 1 / (1 + Math.exp(-linearScore(weights, 0, features, count))) - Number(answer);
    // Most decisions are soon beyond doubt, and features that only they have should keep a weight of zero.
    if (Math.abs(gradient) < 0.002) return;
    for (let place = 0; place < count; place++) {
      const slot = slotOf(features[place], place);
      squares[slot] += gradient * gradient;
      weights[slot] -= (rate * gradient) / Math.sqrt(squares[slot]);
    }
  };
}
