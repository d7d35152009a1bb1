import type { Sentence } from "../src/document/sentence.ts";

const BINS = 10;

type Outcome = readonly [confidence: number, right: boolean];

/** Σ |words right − Σ confidence| over ten equally wide bins of confidence, divided by the number of words. */
function expectedCalibrationError(outcomes: readonly Outcome[]): number {
  const gaps = new Float64Array(BINS);
  for (const [confidence, right] of outcomes) {
    gaps[Math.min(BINS - 1, Math.floor(confidence * BINS))] += Number(right) - confidence;
  }
  return gaps.reduce((total, gap) => total + Math.abs(gap), 0) / outcomes.length;
}

/** A label's confidence is conditional on its head, so it is judged where the head is right. Subtypes count. */
export function calibrationErrors(
  gold: readonly Sentence[],
  parsed: readonly Sentence[],
): Record<"head" | "deprel" | "joint", number> {
  const [heads, deprels, both]: Outcome[][] = [[], [], []];
  const goldWords = gold.flatMap(({ words }) => words);
  for (const [index, { head, deprel, confidence }] of parsed.flatMap(({ words }) => words).entries()) {
    if (!confidence) throw new TypeError("The sentences were parsed without confidences.");
    const [rightHead, rightLabel] = [head === goldWords[index].head, deprel === goldWords[index].deprel];
    heads.push([confidence.head, rightHead]);
    if (rightHead) deprels.push([confidence.deprel, rightLabel]);
    both.push([confidence.head * confidence.deprel, rightHead && rightLabel]);
  }
  const [head, deprel, joint] = [heads, deprels, both].map(expectedCalibrationError);
  return { head, deprel, joint };
}
