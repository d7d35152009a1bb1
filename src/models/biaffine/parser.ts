// The biaffine parser of Fonseca & Martins (2020), after Dozat & Manning (2017): scores of arcs and labels and, at
// order 2, of the siblings and grandparents among the arcs that survive pruning.
import { chuLiuEdmonds } from "../../decode/chu-liu-edmonds.ts";
import { eisner } from "../../decode/eisner.ts";
import { type Matrix, rowsOf } from "../../nn/matrix.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { crossEntropy, softmax } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import type { DecodedTree, Pass, TreeScores } from "../component.ts";
import { checkConstraints, underConstraints } from "../constraints/given.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import { type LabelData, type Labels, labelsOf } from "../labels.ts";
import { type ArcWeights, type Example, emptyPrediction, type PredictOptions } from "../network.ts";
import { candidatesOf } from "../second-order/candidates.ts";
import { createSecondOrderHead, type SecondOrderBatch } from "../second-order/head.ts";
import { type BatchScores, createArcModel } from "./arc-model.ts";
import { firstOrderSearch, hingeLoss } from "./hinge-loss.ts";
import { labelScore } from "./labelled-arcs.ts";
import { marginalLoss } from "./marginal-loss.ts";
import { type ScoredSentence, scoreSentence } from "./scored-sentence.ts";
import type { BiaffineSettings } from "./settings.ts";

export interface BiaffineParser {
  /** Throws if a partial tree cannot be completed. */
  check(examples: readonly Example[]): void;
  loss(tape: Tape, states: Tensor, batch: Batch): number;
  /** Begins a pass, with the heads and labels of each sentence. */
  predict(tape: Tape, states: Tensor, batch: Batch, options: PredictOptions): Pass;
  marginals(tape: Tape, states: Tensor, batch: Batch): ArcWeights[];
}

export function buildBiaffineParser(
  parameters: Parameters,
  inputs: number,
  data: LabelData,
  settings: BiaffineSettings,
): BiaffineParser {
  const labels = labelsOf(data);
  const scoreArcs = createArcModel(parameters, settings, inputs, labels.names.length);
  const scoreParts = settings.order === 2 ? createSecondOrderHead(parameters, settings, inputs) : null;
  // Under dropout the marginals are flat, and a search over all their tails would take longer than the network.
  const ownPruning = { maxHeads: settings.pruner.maxHeads, threshold: settings.pruner.trainingThreshold };

  return {
    check(examples) {
      for (const example of examples) if (example.heads.includes(null)) checkConstraints(example, labels);
    },

    loss(tape, states, batch) {
      const scores = scoreArcs(tape, states, batch);
      const parts = scoreParts?.(tape, states, batch, settings);
      let loss = 0;
      for (const [sentence, example] of batch.examples.entries()) {
        const own = scores.ofSentence(sentence);
        loss += own.positionLoss(example.heads);
        let candidates = example.prepared?.candidates;
        if (settings.loss === "marginal") {
          const tree = tape.arena.scoped(() => marginalLoss(tape, own, example, labels));
          loss += tree.loss;
          if (parts) candidates = candidatesOf(tree.marginals, ownPruning);
        }
        if (parts) {
          if (!candidates) throw new TypeError("A model with a separate pruner trains on prepared examples.");
          loss += hingeLoss(tape, own, example, labels, settings, parts.search(sentence, candidates));
        } else if (settings.loss === "hinge") loss += hingeLoss(tape, own, example, labels, settings, firstOrderSearch);
      }
      return settings.labels.joint ? loss : loss + labelLoss(tape, scores, batch.examples, labels);
    },

    predict(tape, states, batch, options) {
      const current = options.settings as BiaffineSettings;
      const scores = scoreArcs(tape, states, batch);
      const parts = options.order === 2 && scoreParts ? scoreParts(tape, states, batch, current) : null;
      const predictions = batch.examples.map(emptyPrediction);
      const search: TreeSearch = { tape, batch, options, labels, scores, parts, predictions, bestTrees: [] };
      predictTrees(search, settings.labels.joint);
      const treeScoresOf = (sentence: number): TreeScores => treeScoresIn(search, sentence);
      return { tape, batch, options, predictions, treeScoresOf, bestTagsWithout: null, lemmatize: null };
    },

    marginals(tape, states, batch) {
      const scores = scoreArcs(tape, states, batch);
      return batch.examples.map((example, sentence) =>
        tape.arena.scoped(() => scoreSentence(tape, scores, sentence, example, labels).marginals()),
      );
    },
  };
}

/** Where labels do not take part in choosing the tree, they are learnt on the gold arcs. */
function labelLoss(tape: Tape, scores: BatchScores, examples: readonly Example[], labels: Labels): number {
  const targets = ({ heads, deprels }: Example): number[] =>
    deprels.map((deprel, word) => (heads[word] === null ? -1 : labels.classOf(deprel)));
  const onGoldArcs = scores.labelsOfArcs(examples.map(({ heads }) => heads));
  return crossEntropy(tape, onGoldArcs, Int32Array.from(perRow(examples, targets, -1)));
}

/** The search for the trees of one batch. `parts` is null at order 1, and `bestTrees` is filled only at order 2. */
interface TreeSearch extends Pick<Pass, "tape" | "batch" | "options" | "predictions"> {
  readonly labels: Labels;
  readonly scores: BatchScores;
  readonly parts: SecondOrderBatch | null;
  readonly bestTrees: DecodedTree[];
}

/** A separate pruner gives the confidence of arcs, since a model that needs one has no probabilities of its own. */
const marginalsOf = ({ prepared }: Example, scored: ScoredSentence): ArcWeights =>
  prepared?.marginals ?? scored.marginals();

/** Returns the head of each node. */
function chooseHeads(
  { batch, options, parts, predictions, bestTrees }: TreeSearch,
  sentence: number,
  scored: ScoredSentence,
): Int32Array {
  const example = batch.examples[sentence];
  const { loss, decoder, pruner } = options.settings as BiaffineSettings;
  // A marginal model can take the tree with the most expected right heads. A hinge model takes the best score.
  const isExpected = loss === "marginal" && decoder === "expected";
  if (!parts) return (options.projective ? eisner : chuLiuEdmonds)(isExpected ? scored.marginals() : scored.best());
  const candidates = example.prepared?.candidates ?? candidatesOf(marginalsOf(example, scored), pruner);
  const tree = parts.decode(sentence, candidates, scored.best());
  bestTrees[sentence] = tree;
  predictions[sentence].candidates = candidates;
  predictions[sentence].certified = tree.certified;
  return tree.heads;
}

/** Writes a sentence's heads. With joint labels, it also copies the label scores of their arcs into `chosen`. */
function attach(search: TreeSearch, sentence: number, chosen: Matrix | null): void {
  const { tape, batch, options } = search;
  const example = batch.examples[sentence];
  const prediction = search.predictions[sentence];
  const scored = scoreSentence(tape, search.scores, sentence, example, search.labels);
  const heads = underConstraints(example, () => chooseHeads(search, sentence, scored));
  for (let dep = 1; dep < heads.length; dep++) prediction.heads.push(heads[dep]);
  if (chosen && scored.labelScores) {
    const arcs = heads.map((head, dep) => (dep === 0 ? -1 : dep * heads.length + head));
    tape.kernels.gatherRows(rowsOf(chosen, batch.starts[sentence], arcs.length), scored.labelScores, arcs);
  }
  if (!options.confidence) return;
  const { size, values } = marginalsOf(example, scored);
  prediction.confidence = { head: prediction.heads.map((head, word) => values[(word + 1) * size + head]), deprel: [] };
}

/** Writes a sentence's labels. `scores` has those of the chosen arc for each row of the batch. */
function label(search: TreeSearch, sentence: number, scores: Matrix, probabilities: Matrix | null): void {
  const { batch, labels } = search;
  const { heads, deprels, confidence } = search.predictions[sentence];
  const given = batch.examples[sentence].deprels;
  const first = batch.starts[sentence] + 1;
  for (let word = 0; word < heads.length; word++) {
    const best = labels.best(scores, first + word, heads[word] === 0);
    deprels.push(given[word] ?? labels.names[best]);
    if (probabilities)
      confidence?.deprel.push(given[word] === null ? labelScore(probabilities, first + word, best) : 1);
  }
}

function predictTrees(search: TreeSearch, isJoint: boolean): void {
  const { tape, batch, labels, predictions } = search;
  const joint = isJoint ? tape.zeros(batch.rows, labels.names.length) : null;
  for (let sentence = 0; sentence < batch.count; sentence++) tape.transient(() => attach(search, sentence, joint));
  const scores = joint ?? search.scores.labelsOfArcs(predictions.map(({ heads }) => heads)).value;
  const probabilities = search.options.confidence ? softmax(tape, scores).probabilities : null;
  for (let sentence = 0; sentence < batch.count; sentence++) label(search, sentence, scores, probabilities);
}

function decodeAgain({ options, parts, predictions }: TreeSearch, sentence: number, weights: ArcWeights): DecodedTree {
  const { candidates } = predictions[sentence];
  if (parts && candidates) return parts.decode(sentence, candidates, weights);
  const heads = (options.projective ? eisner : chuLiuEdmonds)(weights);
  let score = 0;
  for (let dep = 1; dep < heads.length; dep++) score += weights.values[dep * weights.size + heads[dep]];
  return { heads, score };
}

function treeScoresIn(search: TreeSearch, sentence: number): TreeScores {
  const { tape, scores, labels } = search;
  const example = search.batch.examples[sentence];
  const scored = scoreSentence(tape, scores, sentence, example, labels);
  return {
    labels,
    isJoint: scored.labelScores !== null,
    best: scored.best,
    summed: scored.summed,
    marginals: () => marginalsOf(example, scored),
    labelScores: scores.labelsByDependent(sentence),
    decode: (weights) => decodeAgain(search, sentence, weights),
    bestTree: search.bestTrees[sentence],
  };
}
