// The parser's two networks: one chooses the arcs, and one labels them. Both read the examples' UPOS.
import { treeMarginals } from "../../decode/matrix-tree.ts";
import { indexOf, type Matrix, rowOf, rowsOf } from "../../nn/matrix.ts";
import { type Parameters, within } from "../../nn/parameters.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import { constrain, hasConstraints, underConstraints } from "../constraints/given.ts";
import { bestTree, rankLabels, writeHeads, writeLabels } from "../decoding.ts";
import type { Labels } from "../labels.ts";
import type { ArcWeights, Example, Prediction, PredictOptions } from "../network.ts";
import { scoreHeads } from "./arc-scores.ts";
import type { WindowInputs } from "./features.ts";
import { createDense, scaledBy } from "./layers.ts";
import { createPairEncoder, type PairVectors } from "./pair-encoder.ts";

interface Stage {
  loss(tape: Tape, examples: readonly Example[]): number;
  /** Writes the stage's choices into the prediction of each example. */
  predict(tape: Tape, examples: readonly Example[], options: PredictOptions, predictions: readonly Prediction[]): void;
}

/** Lists the annotated arcs, counting words from 0. There is no root token: the root word heads itself. */
function knownArcs({ heads }: Example): [head: number, modifier: number][] {
  return heads.flatMap((head, word) => (head === null ? [] : [[head === 0 ? word : head - 1, word]]));
}

/** Cross-entropy, with no gradient for the rows whose target already has probability `sure`. */
function lossOfUnsure(tape: Tape, scores: Tensor, targets: Int32Array, sure: number): number {
  const loss = crossEntropy(tape, scores, targets);
  const { gradient } = scores;
  for (const [row, target] of targets.entries()) {
    // The target's gradient is its probability less 1.
    if (!gradient || target < 0 || gradient.values[indexOf(gradient, row, target)] + 1 < sure) continue;
    tape.kernels.fill(rowsOf(gradient, row, 1), 0);
  }
  return loss;
}

interface ArcStage extends Stage {
  /** The weights of the arcs that the example's given cells allow. */
  weights(tape: Tape, example: Example): ArcWeights;
}

interface LabelStage extends Stage {
  /** Gives the scores of an arc's labels. Words count from 0, and heads from 1. */
  scorer(tape: Tape, example: Example): (word: number) => (head: number) => Matrix;
}

export function createArcStage(parameters: Parameters, inputs: WindowInputs, labels: Labels): ArcStage {
  const { arcs: sizes, skip } = inputs.settings;
  const encode = createPairEncoder(parameters, inputs, sizes);
  const output = parameters.table("output", 1, sizes.hiddenSize, scaledBy(sizes.hiddenSize));
  const score = (tape: Tape, vectorsOf: PairVectors, { forms }: Example, modifiers = [...forms.keys()]): Tensor =>
    scoreHeads(tape, vectorsOf, output, { words: forms.length, modifiers }, skip.gradient);

  function weightsOf(tape: Tape, vectorsOf: PairVectors, example: Example): ArcWeights {
    const free = withRootNode(score(tape, vectorsOf, example).value);
    return hasConstraints(example) ? constrain(free, example, labels, null) : free;
  }

  function attach(
    tape: Tape,
    vectorsOf: PairVectors,
    example: Example,
    options: PredictOptions,
    into: Prediction,
  ): void {
    const given = example.heads.filter((head) => head !== null);
    if (given.length === example.forms.length && !options.projective) {
      into.heads = given;
      if (options.confidence) into.confidence = { head: given.map(() => 1), deprel: [] };
      return;
    }
    const arcs = weightsOf(tape, vectorsOf, example);
    const { heads } = underConstraints(example, () => bestTree(arcs, options.projective));
    writeHeads(into, heads, options.confidence ? treeMarginals(arcs).marginals : null);
  }

  return {
    weights: (tape, example) => weightsOf(tape, encode(tape, [example])[0], example),
    // Each word chooses its head by a softmax of its own, whether or not the choices form a tree.
    loss: (tape, examples) =>
      encode(tape, examples).reduce((total, vectorsOf, sentence) => {
        const example = examples[sentence];
        const arcs = knownArcs(example);
        if (arcs.length === 0) return total;
        const modifiers = arcs.map(([, modifier]) => modifier);
        const targets = Int32Array.from(arcs, ([head]) => head);
        return total + lossOfUnsure(tape, score(tape, vectorsOf, example, modifiers), targets, skip.probability);
      }, 0),
    predict(tape, examples, options, predictions) {
      for (const [sentence, vectorsOf] of encode(tape, examples).entries())
        tape.transient(() => attach(tape, vectorsOf, examples[sentence], options, predictions[sentence]));
    },
  };
}

function withRootNode(scores: Matrix): ArcWeights {
  const size = scores.rows + 1;
  const values = new Float64Array(size * size);
  for (let dep = 1; dep < size; dep++) {
    values.set(rowOf(scores, dep - 1), dep * size + 1);
    values[dep * size] = values[dep * size + dep];
  }
  return { size, values };
}

/** Labels the arcs that the examples give. */
export function createLabelStage(parameters: Parameters, inputs: WindowInputs, labels: Labels): LabelStage {
  const { labels: sizes, skip } = inputs.settings;
  const encode = createPairEncoder(parameters, inputs, sizes);
  const output = createDense(within(parameters, "output"), sizes.hiddenSize, labels.names.length);

  const score = (tape: Tape, vectorsOf: PairVectors, example: Example): Tensor =>
    output(tape, vectorsOf(tape, Int32Array.from(knownArcs(example).flat())));

  return {
    loss: (tape, examples) =>
      encode(tape, examples).reduce((total, vectorsOf, sentence) => {
        const example = examples[sentence];
        const targets = Int32Array.from(knownArcs(example), ([, word]) => labels.classOf(example.deprels[word]));
        if (targets.length === 0) return total;
        return total + lossOfUnsure(tape, score(tape, vectorsOf, example), targets, skip.probability);
      }, 0),
    scorer(tape, example) {
      const [vectorsOf] = encode(tape, [example]);
      return (word) => (head) => output(tape, vectorsOf(tape, Int32Array.of(head === 0 ? word : head - 1, word))).value;
    },
    predict(tape, examples, { confidence }, predictions) {
      for (const [sentence, vectorsOf] of encode(tape, examples).entries()) {
        tape.transient(() => {
          const scores = rankLabels(tape, score(tape, vectorsOf, examples[sentence]).value, confidence);
          writeLabels(predictions[sentence], examples[sentence], labels, scores, 0);
        });
      }
    },
  };
}
