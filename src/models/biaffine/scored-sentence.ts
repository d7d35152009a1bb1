import { treeMarginals } from "../../decode/matrix-tree.ts";
import type { Matrix } from "../../nn/matrix.ts";
import { softmax } from "../../nn/softmax.ts";
import { checkConstraints, constrain, hasConstraints } from "../constraints/given.ts";
import type { Labels } from "../labels.ts";
import type { ArcWeights, Example } from "../network.ts";
import { type BatchScores, labelsByDependent, scoresOfSentence } from "./arc-model.ts";
import { labelScore, maximiseOutLabels, sumOutLabels } from "./labelled-arcs.ts";

/** One sentence's first-order scores, under its constraints. Each is worked out when it is asked for. */
export class ScoredSentence {
  /** The label scores of every pair, where labels take part in choosing the tree. */
  readonly labelScores: Matrix | null;
  private readonly scores: BatchScores;
  private readonly sentence: number;
  private readonly example: Example;
  private readonly labels: Labels;
  private readonly isConstrained: boolean;
  private readonly size: number;
  private readonly arcs: Float64Array;
  private exactMarginals: ArcWeights | undefined;

  constructor(scores: BatchScores, sentence: number, example: Example, labels: Labels) {
    this.isConstrained = hasConstraints(example);
    if (this.isConstrained) checkConstraints(example, labels);
    const own = scoresOfSentence(scores, sentence);
    this.scores = scores;
    this.sentence = sentence;
    this.example = example;
    this.labels = labels;
    this.size = own.size;
    this.arcs = own.arcs;
    this.labelScores = own.labels?.value ?? null;
  }

  /** θ with each arc's best label. */
  best(): ArcWeights {
    const { arcs, labelScores } = this;
    return this.constrained(labelScores ? maximiseOutLabels(this.scores.tape, arcs, labelScores).values : arcs);
  }

  /** θ with the labels summed out, which gives the distribution over heads. */
  summed(): ArcWeights {
    const { arcs, labelScores } = this;
    return this.constrained(sumOutLabels(arcs, labelScores && softmax(this.scores.tape, labelScores)));
  }

  /** μ, with −∞ for the arcs that the constraints rule out. `treeMarginals` says what `negligible` means. */
  marginals(negligible = 0): ArcWeights {
    if (this.exactMarginals && negligible === 0) return this.exactMarginals;
    const weights = this.summed();
    const { marginals } = treeMarginals(weights, negligible);
    for (let arc = 0; this.isConstrained && arc < weights.values.length; arc++)
      if (weights.values[arc] === -Infinity) marginals.values[arc] = -Infinity;
    if (negligible === 0) this.exactMarginals = marginals;
    return marginals;
  }

  private constrained(values: Float64Array): ArcWeights {
    const weights = { size: this.size, values };
    return this.isConstrained ? constrain(weights, this.example, this.labels, this.withLabel()) : weights;
  }

  /** Says what an arc weighs when it must carry a given label. */
  private withLabel(): ((arc: number, label: number) => number) | null {
    const { size, arcs, labelScores, example } = this;
    const { tape } = this.scores;
    if (labelScores) return (arc, label) => arcs[arc] + labelScore(labelScores, arc, label);
    if (!example.deprels.some((deprel, word) => deprel !== null && example.heads[word] === null)) return null;
    // Labels are modelled apart, as P(label | arc), so a given label is evidence for the heads that it suits.
    // A table of all pairs would take gigabytes in a long sentence, so only the latest dependent's rows are kept.
    const scoreLabelsOf = labelsByDependent(this.scores, this.sentence);
    let latest = { dep: 0, byHead: new Float64Array(0) };
    return (arc, label) => {
      const dep = Math.floor(arc / size);
      if (dep !== latest.dep) {
        const byHead = tape.transient(() => {
          const apart = scoreLabelsOf(dep);
          const { logSum } = softmax(tape, apart);
          return Float64Array.from({ length: size }, (_, head) => labelScore(apart, head, label) - logSum(head));
        });
        latest = { dep, byHead };
      }
      return arcs[arc] + latest.byHead[arc % size];
    };
  }
}
