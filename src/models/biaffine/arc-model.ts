// First-order scores: of arcs, and of their labels.
import { elementsOf, type Matrix } from "../../nn/matrix.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import type { Batch } from "../encoder/batch.ts";
import type { Example } from "../network.ts";
import { addOffsetScores, createOffsetScorer } from "./offsets.ts";
import { POSITION_TERMS, type PositionTerm } from "./position.ts";
import { type BiaffineScores, createBiaffineScorer } from "./scorer.ts";
import type { BiaffineSettings } from "./settings.ts";

/** Head → dep is at `dep * size + head`, in `arcs` and among the rows of the tensors. */
export interface SentenceScores {
  readonly size: number;
  /** A(h, m): the arc score with the position terms. It lies in the arena. */
  readonly arcs: Float64Array;
  /** The arc score alone, which takes the gradient of A. */
  readonly arcTensor: Tensor;
  /** The label scores of every pair, where labels take part in choosing the tree. */
  readonly labels: Tensor | null;
  /** The outputs of the scorers of position, each with the term that it is the score of. */
  readonly positions: readonly Position<Tensor>[];
}

interface Position<Scores> {
  readonly term: PositionTerm;
  readonly scores: Scores;
}

/** The first-order scores of one batch, from which each sentence's are worked out when they are needed. */
export interface BatchScores {
  readonly tape: Tape;
  readonly starts: Int32Array;
  readonly arcs: BiaffineScores;
  readonly labels: BiaffineScores;
  readonly isJoint: boolean;
  readonly offsets: Tensor | null;
  readonly positions: readonly Position<BiaffineScores>[];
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

  return (tape, states, batch) => ({
    tape,
    starts: batch.starts,
    arcs: scoreArcs(tape, states, batch, true),
    labels: scoreLabels(tape, states, batch, joint),
    isJoint: joint,
    offsets: scoreOffsets?.(tape, batch.drop(tape, states)) ?? null,
    positions: Array.from(positionScorers, ({ term, score }) => ({ term, scores: score(tape, states, batch, true) })),
  });
}

export function scoresOfSentence(scores: BatchScores, sentence: number): SentenceScores {
  const root = scores.starts[sentence];
  const size = scores.starts[sentence + 1] - root;
  const arcTensor = scores.arcs.ofAllPairs(root, size);
  const arcs = scores.tape.arena.doubles(size * size);
  if (scores.offsets) addOffsetScores(scores.tape, arcs, arcTensor, scores.offsets, root, size);
  else arcs.set(elementsOf(arcTensor.value));
  const positions: Position<Tensor>[] = [];
  for (let at = 0; at < scores.positions.length; at++)
    positions.push(addPosition(arcs, scores.positions[at], root, size));
  return { size, arcs, arcTensor, labels: scores.isJoint ? scores.labels.ofAllPairs(root, size) : null, positions };
}

function addPosition(arcs: Float64Array, of: Position<BiaffineScores>, root: number, size: number): Position<Tensor> {
  const scores = of.scores.ofAllPairs(root, size);
  const values = elementsOf(scores.value);
  for (let dep = 1, arc = size; dep < size; dep++) {
    for (let head = 0; head < size; head++, arc++) arcs[arc] += of.term.value(values[arc], head - dep);
  }
  return { term: of.term, scores };
}

/** −Σ (Lin + Dist) over the known arcs. Adds its gradient. */
export function positionLoss({ size, positions }: SentenceScores, heads: Example["heads"]): number {
  let loss = 0;
  for (const { term, scores } of positions) {
    const [values, gradients] = [elementsOf(scores.value), scores.gradient && elementsOf(scores.gradient)];
    for (const [word, head] of heads.entries()) {
      if (head === null) continue;
      const [arc, offset] = [(word + 1) * size + head, head - word - 1];
      loss -= term.value(values[arc], offset);
      if (gradients) gradients[arc] -= term.slope(values[arc], offset);
    }
  }
  return loss;
}

/** Scores a sentence's labels one dependent at a time, with a row for each head. */
export const labelsByDependent = ({ labels, starts }: BatchScores, sentence: number): ((dep: number) => Matrix) =>
  labels.byDependent(starts[sentence], starts[sentence + 1] - starts[sentence]);

/** Scores the labels of one arc for each row of the batch: the arc from the head that `trees` gives the word. */
export function labelsOfArcs({ labels, starts }: BatchScores, trees: readonly Pick<Example, "heads">[]): Tensor {
  const headRows = new Int32Array(starts[trees.length]).fill(-1);
  for (let sentence = 0; sentence < trees.length; sentence++)
    writeHeadRows(headRows, starts[sentence], trees[sentence].heads);
  return labels.ofArcs(headRows);
}

function writeHeadRows(headRows: Int32Array, root: number, heads: Example["heads"]): void {
  for (let word = 0; word < heads.length; word++) {
    const head = heads[word];
    if (head !== null) headRows[root + word + 1] = root + head;
  }
}
