// The biaffine parser of Fonseca & Martins (2020), after Dozat & Manning (2017): scores of arcs and labels and, at
// order 2, of the siblings and grandparents among the arcs that survive pruning.
import { type Matrix, rowsOf } from "../../nn/matrix.ts";
import type { Parameters } from "../../nn/parameters.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import { lazily } from "../../text/forms/memo.ts";
import type { DecodedTree, Pass, TreeScores } from "../component.ts";
import { checkConstraints, hasConstraints, underConstraints } from "../constraints/given.ts";
import { bestTree, rankLabels, writeHeads, writeLabels } from "../decoding.ts";
import { type Batch, perRow } from "../encoder/batch.ts";
import { type LabelData, type Labels, labelsOf } from "../labels.ts";
import { type ArcWeights, type Example, emptyPrediction, type PredictOptions } from "../network.ts";
import { candidatesOf, NEGLIGIBLE_SHARE, WIDE_THRESHOLD } from "../second-order/candidates.ts";
import { createSecondOrderHead, type SecondOrderBatch } from "../second-order/head.ts";
import {
  type BatchScores,
  createArcModel,
  labelsByDependent,
  labelsOfArcs,
  positionLoss,
  scoresOfSentence,
} from "./arc-model.ts";
import { firstOrderSearch, hingeLoss } from "./hinge-loss.ts";
import { marginalLoss } from "./marginal-loss.ts";
import { ScoredSentence } from "./scored-sentence.ts";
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
        // A sentence that has only its entities or tags annotated teaches the parser nothing.
        if (!hasConstraints(example)) continue;
        const own = scoresOfSentence(scores, sentence);
        loss += positionLoss(own, example.heads);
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
      const predictions = Array.from(batch.examples, emptyPrediction);
      const search: TreeSearch = { tape, batch, options, labels, scores, parts, predictions, bestTrees: [] };
      predictTrees(search);
      const treeScoresOf = (sentence: number): TreeScores => treeScoresIn(search, sentence);
      return {
        tape,
        batch,
        options,
        predictions,
        treeScoresOf,
        bestTagsWithout: null,
        lemmatize: null,
        chooseLemma: null,
      };
    },

    marginals(tape, states, batch) {
      const scores = scoreArcs(tape, states, batch);
      return batch.examples.map((example, sentence) =>
        tape.arena.scoped(() => new ScoredSentence(scores, sentence, example, labels).marginals()),
      );
    },
  };
}

/** Where labels do not take part in choosing the tree, they are learnt on the gold arcs. */
function labelLoss(tape: Tape, scores: BatchScores, examples: readonly Example[], labels: Labels): number {
  const targets = ({ heads, deprels }: Example): number[] =>
    deprels.map((deprel, word) => (heads[word] === null ? -1 : labels.classOf(deprel)));
  const onGoldArcs = labelsOfArcs(scores, examples);
  return crossEntropy(tape, onGoldArcs, Int32Array.from(perRow(examples, targets, -1)));
}

/** The search for the trees of one batch. `parts` is null at order 1. */
interface TreeSearch extends Pick<Pass, "tape" | "batch" | "options" | "predictions"> {
  readonly labels: Labels;
  readonly scores: BatchScores;
  readonly parts: SecondOrderBatch | null;
  /** Each sentence has its tree here if that is the one with the best score. */
  readonly bestTrees: DecodedTree[];
}

/** A separate pruner gives the confidence of arcs, since a model that needs one has no probabilities of its own. */
const marginalsOf = ({ prepared }: Example, scored: ScoredSentence, negligible = 0): ArcWeights =>
  prepared?.marginals ?? scored.marginals(negligible);

function chooseTree(search: TreeSearch, sentence: number, scored: ScoredSentence): DecodedTree {
  const { batch, options, parts } = search;
  const { loss, decoder, pruner } = options.settings as BiaffineSettings;
  // A marginal model can take the tree with the most expected right heads. A hinge model takes the best score.
  if (!parts && loss === "marginal" && decoder === "expected") return bestTree(scored.marginals(), options.projective);
  if (!parts) {
    search.bestTrees[sentence] = bestTree(scored.best(), options.projective);
    return search.bestTrees[sentence];
  }
  const example = batch.examples[sentence];
  const candidates =
    example.prepared?.candidates ??
    candidatesOf(marginalsOf(example, scored, NEGLIGIBLE_SHARE * pruner.threshold), pruner);
  const tree = parts.decode(sentence, candidates, scored.best());
  search.bestTrees[sentence] = tree;
  search.predictions[sentence].candidates = candidates;
  search.predictions[sentence].certified = tree.certified;
  return tree;
}

/** Writes a sentence's heads. With joint labels, it also copies the label scores of their arcs into `chosen`. */
function attach(search: TreeSearch, sentence: number, chosen: Matrix | null): void {
  const { tape, batch, options } = search;
  const example = batch.examples[sentence];
  const scored = new ScoredSentence(search.scores, sentence, example, search.labels);
  const { heads } = underConstraints(example, () => chooseTree(search, sentence, scored));
  writeHeads(search.predictions[sentence], heads, options.confidence ? marginalsOf(example, scored) : null);
  if (!chosen || !scored.labelScores) return;
  const arcs = heads.map((head, dep) => (dep === 0 ? -1 : dep * heads.length + head));
  tape.kernels.gatherRows(rowsOf(chosen, batch.starts[sentence], arcs.length), scored.labelScores, arcs);
}

function predictTrees(search: TreeSearch): void {
  const { tape, batch, labels, predictions } = search;
  const joint = search.scores.isJoint ? tape.zeros(batch.rows, labels.names.length) : null;
  for (let sentence = 0; sentence < batch.count; sentence++) tape.transient(() => attach(search, sentence, joint));
  const scores = rankLabels(tape, joint ?? labelsOfArcs(search.scores, predictions).value, search.options.confidence);
  for (let sentence = 0; sentence < batch.count; sentence++)
    writeLabels(predictions[sentence], batch.examples[sentence], labels, scores, batch.starts[sentence] + 1);
}

/** AD³ finds its tree long before it can prove it best, and a tree that gives way to a rule gets no certificate anyway. */
const STEPS_OF_REPAIR = 20_000;

function treeScoresIn(search: TreeSearch, sentence: number): TreeScores {
  const { options, scores, labels, parts } = search;
  const example = search.batch.examples[sentence];
  const { candidates } = search.predictions[sentence];
  const scored = new ScoredSentence(scores, sentence, example, labels);
  const { maxHeads, threshold } = (options.settings as BiaffineSettings).pruner;
  const wide = lazily(() => candidatesOf(marginalsOf(example, scored), { maxHeads, threshold: WIDE_THRESHOLD }));
  return {
    labels,
    isJoint: scores.isJoint,
    best: () => scored.best(),
    summed: () => scored.summed(),
    marginals: () => marginalsOf(example, scored),
    labelScores: labelsByDependent(scores, sentence),
    decode: (weights) =>
      parts && candidates
        ? parts.decode(sentence, candidates, weights, STEPS_OF_REPAIR)
        : bestTree(weights, options.projective),
    decodeWidely:
      parts && threshold > WIDE_THRESHOLD
        ? (weights) => parts.decode(sentence, wide(), weights, STEPS_OF_REPAIR)
        : null,
    bestTree: search.bestTrees[sentence],
  };
}
