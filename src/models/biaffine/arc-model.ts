// First-order scores: of arcs, and of their labels.
import { elementsOf } from "../../nn/matrix.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import type { Batch } from "../encoder/batch.ts";
import type { Example } from "../network.ts";
import { createOffsetScorer } from "./offsets.ts";
import { POSITION_TERMS } from "./position.ts";
import { type BiaffineScores, createBiaffineScorer } from "./scorer.ts";
import type { BiaffineSettings } from "./settings.ts";

/** Head → dep is at `dep * size + head`, in `arcs` and among the rows of the tensors. */
export interface SentenceScores {
  readonly size: number;
  /** A(h, m): the arc score with the position terms. */
  readonly arcs: Float64Array;
  /** The arc score alone, which takes the gradient of A. */
  readonly arcTensor: Tensor;
  /** The label scores of every pair, where labels take part in choosing the tree. */
  readonly labels: Tensor | null;
  /** −Σ (Lin + Dist) over the known arcs. Adds its gradient. */
  positionLoss(heads: Example["heads"]): number;
}

export interface BatchScores {
  ofSentence(sentence: number): SentenceScores;
  labelsByDependent: BiaffineScores["byDependent"];
  /** Scores the labels of one arc for each row of the batch: the arc from the given head. */
  labelsOfArcs(heads: readonly Example["heads"][]): Tensor;
}

export type ArcModel = (tape: Tape, states: Tensor, batch: Batch) => BatchScores;

export function createArcModel(
  parameters: Parameters,
  settings: BiaffineSettings,
  inputs: number,
  labelCount: number,
): ArcModel {
  const { joint } = settings.labels;
  const arcShape = { inputs, size: settings.arcs.size, outputs: 1 };
  const scoreArcs = createBiaffineScorer(within(parameters, "arcs"), arcShape);
  const scoreLabels = createBiaffineScorer(within(parameters, "labels"), {
    inputs,
    size: settings.labels.size,
    outputs: labelCount,
    hasSparseGradient: settings.loss === "hinge",
  });
  const scoreOffsets = settings.arcs.offsets ? createOffsetScorer(within(parameters, "offsets"), inputs) : null;
  const positionScorers = (["linearization", "distance"] as const)
    .filter((name) => settings.arcs[name])
    .map((name) => ({
      term: POSITION_TERMS[name],
      score: createBiaffineScorer(within(parameters, name), arcShape),
    }));

  return (tape, states, batch) => {
    const arcScores = scoreArcs(tape, states, batch, true);
    const labelScores = scoreLabels(tape, states, batch, joint);
    const addOffsetScores = scoreOffsets?.(tape, states, batch);
    const positionScores = positionScorers.map(({ term, score }) => ({
      term,
      scores: score(tape, states, batch, true),
    }));

    function ofSentence(sentence: number): SentenceScores {
      const size = batch.starts[sentence + 1] - batch.starts[sentence];
      const arcTensor = arcScores.ofAllPairs(sentence);
      addOffsetScores?.(arcTensor, sentence);
      const arcs = new Float64Array(elementsOf(arcTensor.value));
      const positions = positionScores.map(({ term, scores }) => {
        const { value, gradient } = scores.ofAllPairs(sentence);
        return { term, values: elementsOf(value), gradients: gradient && elementsOf(gradient) };
      });
      for (const { term, values } of positions) {
        for (let dep = 1, arc = size; dep < size; dep++) {
          for (let head = 0; head < size; head++, arc++) arcs[arc] += term.value(values[arc], head - dep);
        }
      }

      function positionLoss(heads: Example["heads"]): number {
        let loss = 0;
        for (const { term, values, gradients } of positions) {
          for (const [word, head] of heads.entries()) {
            if (head === null) continue;
            const [arc, offset] = [(word + 1) * size + head, head - word - 1];
            loss -= term.value(values[arc], offset);
            if (gradients) gradients[arc] -= term.slope(values[arc], offset);
          }
        }
        return loss;
      }

      return { size, arcs, arcTensor, labels: joint ? labelScores.ofAllPairs(sentence) : null, positionLoss };
    }

    function labelsOfArcs(heads: readonly Example["heads"][]): Tensor {
      const headRows = new Int32Array(batch.rows).fill(-1);
      for (const [sentence, own] of heads.entries()) {
        const root = batch.starts[sentence];
        for (const [word, head] of own.entries()) if (head !== null) headRows[root + word + 1] = root + head;
      }
      return labelScores.ofArcs(headRows);
    }

    return {
      ofSentence,
      labelsByDependent: labelScores.byDependent,
      labelsOfArcs,
    };
  };
}
