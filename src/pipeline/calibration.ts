// A trained network is too sure of itself. Platt (1999) scaling mends that: p′ = σ(logit(p) / temperature + offset).

export interface Scaling {
  temperature: number;
  offset: number;
}

export type Calibration = Record<"head" | "deprel", Scaling>;

/** Beyond this, fp32 cannot tell a probability from 0 or 1. */
const MAX_LOGIT = 16;

const logit = (p: number): number => Math.max(-MAX_LOGIT, Math.min(MAX_LOGIT, Math.log(p / Math.max(0, 1 - p))));
const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));

export const calibrated = (p: number, { temperature, offset }: Scaling): number =>
  sigmoid(logit(p) / temperature + offset);

/** Logistic regression of being right on the logit, by Newton's method. A weak prior keeps it near the identity. */
export function fitScaling(outcomes: readonly { probability: number; right: boolean }[]): Scaling {
  const logits = outcomes.map(({ probability }) => logit(probability));
  let [slope, offset] = [0, 0];
  for (let round = 0; round < 50; round++) {
    let [bySlope, byOffset] = [slope - 1, offset];
    let [slopeSlope, slopeOffset, offsetOffset] = [1, 0, 1];
    for (const [i, x] of logits.entries()) {
      const p = sigmoid(slope * x + offset);
      const [error, weight] = [p - Number(outcomes[i].right), p * (1 - p)];
      bySlope += error * x;
      byOffset += error;
      slopeSlope += weight * x * x;
      slopeOffset += weight * x;
      offsetOffset += weight;
    }
    const determinant = slopeSlope * offsetOffset - slopeOffset ** 2;
    slope -= (offsetOffset * bySlope - slopeOffset * byOffset) / determinant;
    offset -= (slopeSlope * byOffset - slopeOffset * bySlope) / determinant;
  }
  // A model that has learnt nothing can give a slope of zero or less, which would turn the order of confidences round.
  return { temperature: 1 / Math.max(slope, 0.01), offset };
}
