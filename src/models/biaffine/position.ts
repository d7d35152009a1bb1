// The linearization and distance terms of Qi et al. (2018). They add to every arc's score, but the tree loss sends
// them no gradient: they learn from the gold arcs alone.

export interface PositionTerm {
  /** A log probability, from the scorer's output and head − dep. */
  value(score: number, offset: number): number;
  /** ∂value / ∂score */
  slope(score: number, offset: number): number;
}

const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));
const softplus = (x: number): number => (x > 30 ? x : Math.log(1 + Math.exp(x)));

/** log σ(sign(h − m) · score) */
const linearization: PositionTerm = {
  value: (score, offset) => -softplus(-Math.sign(offset) * score),
  slope: (score, offset) => Math.sign(offset) * sigmoid(-Math.sign(offset) * score),
};

/** |h − m| − δ, where δ = 1 + softplus(score) is the predicted distance. */
const miss = (score: number, offset: number): number => Math.abs(offset) - 1 - softplus(score);

/** −log(1 + miss² / 2) */
const distance: PositionTerm = {
  value(score, offset) {
    const error = miss(score, offset);
    return -Math.log(1 + (error * error) / 2);
  },
  slope(score, offset) {
    const error = miss(score, offset);
    return (error * sigmoid(score)) / (1 + (error * error) / 2);
  },
};

export const POSITION_TERMS = { linearization, distance };
