import { rowsOf } from "../../nn/matrix.ts";
import { softmax } from "../../nn/softmax.ts";
import type { Tape } from "../../nn/tape.ts";
import { underConstraints } from "../constraints.ts";
import type { Batch } from "../encoder/batch.ts";
import type { Labels } from "../labels.ts";
import type { ArcWeights, Prediction, PredictOptions } from "../network.ts";
import type { BatchScores } from "./arc-model.ts";
import { labelScore } from "./labelled-arcs.ts";
import { type ScoredSentence, scoreSentence } from "./scored-sentence.ts";

export interface ChosenTree extends Pick<Prediction, "certified" | "candidates"> {
  /** The head of each node. */
  heads: Int32Array;
  /** Computes the marginals from which the confidence of the tree's arcs comes. */
  marginals(): ArcWeights;
}

export type TreeChooser = (scored: ScoredSentence, sentence: number) => ChosenTree;

/** Several times quicker than `Array.from`, which takes a typed array through its iterator. */
function wordHeads(heads: Int32Array): number[] {
  const ofWords: number[] = [];
  for (let dep = 1; dep < heads.length; dep++) ofWords.push(heads[dep]);
  return ofWords;
}

/** Chooses each sentence's tree, then labels its arcs. */
export function predictTrees(
  tape: Tape,
  scores: BatchScores,
  batch: Batch,
  labels: Labels,
  choose: TreeChooser,
  { confidence }: PredictOptions,
): Prediction[] {
  // Each row of the batch gets the label scores of the arc that was chosen for it.
  let chosen = tape.zeros(batch.rows, labels.names.length);
  let joint = false;

  const trees = batch.examples.map((example, sentence) =>
    tape.transient(() => {
      const scored = scoreSentence(tape, scores, sentence, example, labels);
      const { heads, marginals, certified, candidates } = underConstraints(example, () => choose(scored, sentence));
      const arcs = heads.map((head, dep) => (dep === 0 ? -1 : dep * heads.length + head));
      if (scored.labelScores) {
        tape.kernels.gatherRows(rowsOf(chosen, batch.starts[sentence], arcs.length), scored.labelScores, arcs);
        joint = true;
      }
      const chances = confidence ? Array.from(arcs.subarray(1), (arc) => marginals().values[arc]) : null;
      return { heads: wordHeads(heads), chances, certified, candidates };
    }),
  );

  if (!joint) chosen = scores.labelsOfArcs(trees.map(({ heads }) => heads)).value;
  const probabilities = confidence ? softmax(tape, chosen).probabilities : null;
  return trees.map(({ heads, chances, certified, candidates }, sentence): Prediction => {
    const first = batch.starts[sentence] + 1;
    const given = batch.examples[sentence].deprels;
    const classes = heads.map((head, word) => labels.best(chosen, first + word, head === 0));
    const deprels = classes.map((label, word) => given[word] ?? labels.names[label]);
    if (!chances || !probabilities) return { heads, deprels, certified, candidates };
    const deprel = classes.map((label, word) =>
      given[word] === null ? labelScore(probabilities, first + word, label) : 1,
    );
    return { heads, deprels, certified, candidates, confidence: { head: chances, deprel } };
  });
}
