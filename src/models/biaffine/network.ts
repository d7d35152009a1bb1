// An encoder, a tagger, a lemmatizer, first-order scores and, at order 2, a second-order head over the arcs that a
// pruner proposes.
import { chuLiuEdmonds } from "../../decode/chu-liu-edmonds.ts";
import { eisner } from "../../decode/eisner.ts";
import { frozen, type Parameters, within } from "../../nn/parameters.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import type { Tape, Tensor } from "../../nn/tape.ts";
import { checkConstraints } from "../constraints.ts";
import { type Batch, batchOf, perRow } from "../encoder/batch.ts";
import { createEncoder } from "../encoder/encoder.ts";
import { labelsOf } from "../labels.ts";
import { createLemmatizer, learntLemmas } from "../lemmatizer/lemmatizer.ts";
import {
  type ArcWeights,
  type Example,
  type ModelDefinition,
  type Network,
  PRUNER_SCOPE,
  type PredictOptions,
  unannotated,
} from "../network.ts";
import type { DecodedTree } from "../rules/search.ts";
import { type Candidates, candidatesOf } from "../second-order/candidates.ts";
import { createSecondOrderHead } from "../second-order/head.ts";
import { createTagger, learntColumns } from "../tagger/tagger.ts";
import { type BatchScores, createArcModel } from "./arc-model.ts";
import { createFinisher, type Pass } from "./finish.ts";
import { firstOrderSearch, hingeLoss } from "./hinge-loss.ts";
import { marginalLoss } from "./marginal-loss.ts";
import { predictTrees, type TreeChooser } from "./predict-trees.ts";
import { scoreSentence } from "./scored-sentence.ts";
import type { BiaffineSettings } from "./settings.ts";

interface BiaffineNetwork extends Network {
  /** What it says as another model's pruner. */
  marginals(tape: Tape, examples: readonly Example[], vectors?: Tensor): ArcWeights[];
}

interface Prepared {
  candidates?: Candidates;
}

const preparedOf = (example: Example): Prepared => example.prepared ?? {};

const firstOrderDecoder = ({ projective }: PredictOptions): typeof eisner => (projective ? eisner : chuLiuEdmonds);

export function buildBiaffineNetwork(
  definition: ModelDefinition<BiaffineSettings>,
  parameters: Parameters,
): BiaffineNetwork {
  const { settings, vocabularies } = definition;
  const labels = labelsOf(vocabularies);
  const encoder = createEncoder(parameters, definition);
  const forParser = encoder.forTask("parser");
  const scoreArcs = createArcModel(parameters, settings, forParser.size, labels.names.length);
  const hasMorphology = learntColumns(vocabularies).length > 0 || learntLemmas(vocabularies);
  const forTagger = hasMorphology ? encoder.forTask("tagger") : null;
  const tagger = createTagger(within(parameters, "tagger"), settings.tagger, forTagger?.size ?? 0, vocabularies);
  const lemmatizer =
    forTagger && learntLemmas(vocabularies)
      ? createLemmatizer(within(parameters, "lemmatizer"), forTagger.size, definition)
      : null;
  const finish = createFinisher(vocabularies, labels);
  const scoreParts = settings.order === 2 ? createSecondOrderHead(parameters, settings, forParser.size) : null;
  const prunerDefinition = definition.pruner as ModelDefinition<BiaffineSettings> | undefined;
  const pruner = prunerDefinition && buildBiaffineNetwork(prunerDefinition, frozen(within(parameters, PRUNER_SCOPE)));
  // Under dropout the marginals are flat, and a search over all their tails would take longer than the network.
  const ownPruning = { maxHeads: settings.pruner.maxHeads, threshold: settings.pruner.trainingThreshold };

  function encode(
    tape: Tape,
    examples: readonly Example[],
    vectors: Tensor | undefined,
  ): { batch: Batch; shared: Tensor; states: Tensor; scores: BatchScores } {
    const batch = batchOf(examples, settings, vectors);
    const shared = encoder.encode(tape, batch);
    const states = forParser.encode(tape, shared, batch);
    return { batch, shared, states, scores: scoreArcs(tape, states, batch) };
  }

  /** Where labels do not take part in choosing the tree, they are learnt on the gold arcs. */
  function labelLoss(tape: Tape, scores: BatchScores, examples: readonly Example[]): number {
    const targets = ({ heads, deprels }: Example): number[] =>
      deprels.map((deprel, word) => (heads[word] === null ? -1 : labels.classOf(deprel)));
    const onGoldArcs = scores.labelsOfArcs(examples.map(({ heads }) => heads));
    return crossEntropy(tape, onGoldArcs, Int32Array.from(perRow(examples, targets, -1)));
  }

  /** A marginal model can take the tree with the most expected right heads. A hinge model takes the best score. */
  function firstOrderChooser(options: PredictOptions): TreeChooser {
    const isExpected = settings.loss === "marginal" && (options.settings as BiaffineSettings).decoder === "expected";
    const decode = firstOrderDecoder(options);
    return ({ best, marginals }) => ({ heads: decode(isExpected ? marginals() : best()), marginals });
  }

  return {
    prepare(tape, examples, vectors) {
      for (const example of examples) if (example.heads.includes(null)) checkConstraints(example, labels);
      const proposals =
        pruner?.marginals(
          tape,
          examples.map((example) => unannotated(example)),
          vectors,
        ) ?? [];
      return proposals.map((marginals): Prepared => ({ candidates: candidatesOf(marginals, settings.pruner) }));
    },

    loss(tape, examples, _subnetwork, vectors) {
      const { batch, shared, states, scores } = encode(tape, examples, vectors);
      const parts = scoreParts?.(tape, states, batch, settings);
      const morphology = forTagger?.encode(tape, shared, batch);
      let loss = 0;
      if (morphology) loss += tagger.loss(tape, morphology, batch) + (lemmatizer?.loss(tape, morphology, batch) ?? 0);
      for (const [sentence, example] of examples.entries()) {
        const own = scores.ofSentence(sentence);
        loss += own.positionLoss(example.heads);
        let { candidates } = preparedOf(example);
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
      return settings.labels.joint ? loss : loss + labelLoss(tape, scores, examples);
    },

    predict(tape, examples, options, vectors) {
      if (pruner && options.order === 1) return pruner.predict(tape, examples, options, vectors);
      if (pruner && options.alternatives) {
        // Only the pruner's scores give trees their probabilities.
        const listed = pruner.predict(tape, examples, { ...options, order: 1 }, vectors);
        const own = this.predict(tape, examples, { ...options, alternatives: undefined }, vectors);
        return own.map((prediction, sentence) => ({ ...prediction, alternatives: listed[sentence].alternatives }));
      }
      const current = options.settings as BiaffineSettings;
      const isPrepared = examples.every((example) => preparedOf(example).candidates);
      const proposals =
        pruner && (options.confidence || !isPrepared) ? pruner.marginals(tape, examples, vectors) : null;

      const { batch, shared, states, scores } = encode(tape, examples, vectors);
      const parts = options.order === 2 ? scoreParts?.(tape, states, batch, current) : null;
      const bestTrees: DecodedTree[] = [];
      const choose: TreeChooser = !parts
        ? firstOrderChooser(options)
        : (scored, sentence) => {
            const marginals = (): ArcWeights => proposals?.[sentence] ?? scored.marginals();
            const candidates = preparedOf(examples[sentence]).candidates ?? candidatesOf(marginals(), current.pruner);
            bestTrees[sentence] ??= parts.decode(sentence, candidates, scored.best());
            return { ...bestTrees[sentence], candidates, marginals };
          };
      const trees = predictTrees(tape, scores, batch, labels, choose, options);

      function decode(sentence: number, weights: ArcWeights): ReturnType<Pass["decode"]> {
        if (parts) return parts.decode(sentence, trees[sentence].candidates as Candidates, weights);
        const heads = firstOrderDecoder(options)(weights);
        const score = heads.reduce(
          (sum, head, dep) => (dep === 0 ? 0 : sum + weights.values[dep * weights.size + head]),
          0,
        );
        return { heads, score };
      }

      const morphology = forTagger?.encode(tape, shared, batch);
      const tags = morphology && tagger.predict(tape, morphology, batch, current.rules);
      const findLemma = morphology && lemmatizer?.over(tape, morphology);
      const pass: Pass = { tape, batch, options, scores, choose, bestTrees, decode, tags, findLemma };
      return trees.map((tree, sentence) => finish(pass, sentence, Object.assign(tree, tags?.ofSentences[sentence])));
    },

    marginals: (tape, examples, vectors) =>
      tape.arena.scoped(() => {
        const { scores } = encode(tape, examples, vectors);
        return examples.map((example, sentence) =>
          tape.arena.scoped(() => scoreSentence(tape, scores, sentence, example, labels).marginals()),
        );
      }),
  };
}
