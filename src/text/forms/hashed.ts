// Linear models over hashed features. A decision costs a few dozen table look-ups, on any back end.
import type { Matrix } from "../../nn/matrix.ts";

/** A table's size is a power of two. Short rows lose little to int8 storage. */
export const tableShape = (size: number): Record<"rows" | "cols", number> => ({ rows: size >> 7, cols: 128 });

/** Scores a list of features. For a yes-or-no decision, a positive score means yes. */
export type Scorer = (features: ArrayLike<number>) => number;

export function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return ((product ^ (product >>> 15)) + 0x3c6ef372) | 0;
}

export const mix2 = (a: number, b: number): number => mix(mix(2, a), b);
export const mix3 = (a: number, b: number, c: number): number => mix(mix(mix(3, a), b), c);

/** The hash of the last `length` units of a text, or of all that it has. */
export function hashOfEnd(text: string, length: number): number {
  let hash = 7;
  for (let at = Math.max(0, text.length - length); at < text.length; at++) hash = mix(hash, text.charCodeAt(at));
  return hash;
}

export const hashOf = (text: string): number => hashOfEnd(text, text.length);

/** Equal values in different places of the list are different features. */
const slotOf = (feature: number, place: number, size: number): number => mix(feature, place) & (size - 1);

export function linearScore({ values, offset, rows, cols }: Matrix, features: ArrayLike<number>): number {
  const size = rows * cols;
  let score = 0;
  for (let place = 0, { length } = features; place < length; place++)
    score += values[offset + slotOf(features[place], place, size)];
  return score;
}

/** Takes the derivative of a loss by the score of the features. */
export type Learner = (features: ArrayLike<number>, gradient: number) => void;

/** Each call makes one AdaGrad update (Duchi et al. 2011). */
export function linearLearner({ values, offset, rows, cols }: Matrix, rate: number): Learner {
  const squares = new Float32Array(rows * cols).fill(0.1);
  return (features, gradient) => {
    // Most decisions are soon beyond doubt, and features that only they have should keep a weight of zero.
    if (Math.abs(gradient) < 0.002) return;
    for (let place = 0; place < features.length; place++) {
      const slot = slotOf(features[place], place, squares.length);
      squares[slot] += gradient * gradient;
      values[offset + slot] -= (rate * gradient) / Math.sqrt(squares[slot]);
    }
  };
}

/** The derivative of the logistic loss. */
export const logisticGradient = (score: number, answer: boolean): number => 1 / (1 + Math.exp(-score)) - Number(answer);
