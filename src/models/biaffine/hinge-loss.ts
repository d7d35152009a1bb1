import { chuLiuEdmonds } from "../../decode/chu-liu-edmonds.ts";
import { elementsOf, indexOf, type Matrix } from "../../nn/matrix.ts";
import type { Tape } from "../../nn/tape.ts";
import { constrain } from "../constraints/given.ts";
import type { Labels } from "../labels.ts";
import type { ArcWeights, Example } from "../network.ts";
import type { SentenceScores } from "./arc-model.ts";
import { labelScore, maximiseOutLabels } from "./labelled-arcs.ts";
import type { BiaffineSettings } from "./settings.ts";

/** The structure that most violates the margin. */
export interface Violation {
  /** The structure's share z of each arc, which a relaxed search can leave between 0 and 1. */
  readonly arcs: Float64Array;
  /** Σ s · (z − z*) over the parts larger than an arc. */
  readonly partLoss: number;
  addPartGradients(): void;
}

/** Finds the violation under the noisy, cost-augmented weights. `goldHeads` has an entry for each node. */
export type ViolationSearch = (weights: ArcWeights, goldHeads: Int32Array) => Violation;

export const firstOrderSearch: ViolationSearch = (weights) => {
  const { size } = weights;
  const heads = chuLiuEdmonds(weights);
  const arcs = new Float64Array(size * size);
  for (let dep = 1; dep < size; dep++) arcs[dep * size + heads[dep]] = 1;
  return { arcs, partLoss: 0, addPartGradients() {} };
};

/**
 * maxᵧ [s(y) − s(y*) + Δ(y, y*)], with Gumbel noise on the scores (Fonseca & Martins 2020). Adds its gradient, z − z*,
 * to the scores'. The best completion of a partial tree stands in for y*.
 */
export function hingeLoss(
  tape: Tape,
  scores: SentenceScores,
  example: Example,
  labels: Labels,
  { gumbel, hinge }: Pick<BiaffineSettings, "gumbel" | "hinge">,
  search: ViolationSearch,
): number {
  const { size } = scores;
  const gold = complete(tape, scores, example, labels);
  const noise = gumbel ? tape.random : null;
  const arcs = scores.arcs.map((score) => score + (noise?.gumbel() ?? 0));
  let labelScores = scores.labels?.value ?? null;
  const costlyLabels = labelScores && hinge.labels ? tape.arena.matrix(labelScores.rows, labelScores.cols) : null;
  if (labelScores && costlyLabels) {
    const [from, to] = [elementsOf(labelScores), elementsOf(costlyLabels)];
    for (let i = 0; i < to.length; i++) to[i] = from[i] + (noise?.gumbel() ?? 0);
    labelScores = costlyLabels;
  }

  // Taking the cost off the gold parts ranks trees as adding it to all others would.
  for (let dep = 1; dep < size; dep++) {
    const arc = dep * size + gold.heads[dep];
    if (example.heads[dep - 1] !== null) arcs[arc] -= 1;
    if (costlyLabels && example.deprels[dep - 1] !== null) {
      costlyLabels.values[indexOf(costlyLabels, arc, gold.labels[dep])] -= 1;
    }
  }
  const { values, bestLabel } = maximiseOutLabels(tape, arcs, labelScores);
  const violation = search({ size, values }, gold.heads);

  // Each term is an arc, its label, and its share of z − z*.
  const terms: [number, number, number][] = [];
  for (let arc = size; arc < size * size; arc++) {
    if (violation.arcs[arc] > 0) terms.push([arc, bestLabel(arc), violation.arcs[arc]]);
  }
  for (let dep = 1; dep < size; dep++) terms.push([dep * size + gold.heads[dep], gold.labels[dep], -1]);

  let loss = violation.partLoss;
  for (const [arc, label, share] of terms) {
    loss += share * (arcs[arc] + (labelScores ? labelScore(labelScores, arc, label) : 0));
  }
  // The loss is below zero only if the search stopped early, at a structure that scores less than the gold tree.
  if (loss < 0) return 0;
  for (const [arc, label, share] of terms) {
    addAt(scores.arcTensor.gradient, arc, 0, share);
    addAt(scores.labels?.gradient ?? null, arc, label, share);
  }
  violation.addPartGradients();
  return loss;
}

function addAt(gradient: Matrix | null, row: number, col: number, value: number): void {
  if (gradient) gradient.values[indexOf(gradient, row, col)] += value;
}

/** A head and a label for each node: the given ones, and otherwise the best that agree with them. */
function complete(
  tape: Tape,
  { size, arcs, labels: tensor }: SentenceScores,
  example: Example,
  labels: Labels,
): Record<"heads" | "labels", Int32Array> {
  const scores = tensor?.value ?? null;
  const { values, bestLabel } = maximiseOutLabels(tape, arcs, scores);
  let heads: Int32Array = Int32Array.from([-1, ...example.heads.map((head) => head ?? 0)]);
  if (example.heads.includes(null)) {
    const withLabel = scores && ((arc: number, label: number) => arcs[arc] + labelScore(scores, arc, label));
    heads = chuLiuEdmonds(constrain({ size, values }, example, labels, withLabel));
  }
  const chosen = heads.map((head, dep) => {
    if (dep === 0) return -1;
    const given = labels.classOf(example.deprels[dep - 1]);
    return given >= 0 ? given : bestLabel(dep * size + head);
  });
  return { heads, labels: chosen };
}
