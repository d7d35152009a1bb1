// The biaffine family: an encoder, the biaffine parser on one branch of it, and the heads on the other.
import * as z from "zod";
import { rowsOf } from "../nn/matrix.ts";
import { frozen, type Parameters, within } from "../nn/parameters.ts";
import type { Tape, Tensor } from "../nn/tape.ts";
import { buildBiaffineParser } from "./biaffine/parser.ts";
import { parserSettings } from "./biaffine/settings.ts";
import type { Corpus, Head, HeadNetwork, Pass } from "./component.ts";
import {
  type ComponentData,
  type ComponentName,
  HEADS,
  type ModelDefinition,
  PRUNER_SCOPE,
  required,
} from "./components.ts";
import { describeDistribution } from "./distribution.ts";
import { batchOf } from "./encoder/batch.ts";
import { collectSpellings, withUnitScale } from "./encoder/embeddings.ts";
import { createEncoder, encoderSettings } from "./encoder/encoder.ts";
import { collectLabels } from "./labels.ts";
import { type ArcWeights, type Example, type Network, type Subnetwork, unannotated, WHOLE } from "./network.ts";
import { candidatesOf } from "./second-order/candidates.ts";
import { searchSettings } from "./second-order/settings.ts";

const heads = Object.entries(HEADS) as [ComponentName, Head][];

/** The defaults are those of the `compact` preset. docs/settings.md explains each key. */
const settingsSchema = z.strictObject({
  family: z.literal("biaffine"),
  ...encoderSettings.shape,
  ...parserSettings.shape,
  ...(Object.assign({}, ...heads.map(([, head]) => head.settings)) as object),
});
type Settings = z.infer<typeof settingsSchema>;

export const biaffine = {
  settings: settingsSchema,
  parseTimeSettings: (settings: Settings): string[] => [
    "rules",
    ...(settings.loss === "marginal" ? ["decoder"] : []),
    ...(settings.order === 2 ? searchSettings(settings) : []),
  ],
  // Arcs that are trained with the marginal loss can prune for their own second order.
  needsPruner: ({ order, loss }: Settings): boolean => order === 2 && loss === "hinge",
  hasEncoder: true,
  learnsSeveralRoots: false,
  prepareVectors: withUnitScale,
  collect: (corpus: Corpus, settings: Settings): ComponentData => ({
    encoder: collectSpellings(corpus, settings),
    parser: collectLabels(corpus.examples),
    ...Object.fromEntries(heads.map(([name, head]) => [name, head.collect?.(corpus, settings)])),
  }),
  subnetworksOf: (): Subnetwork[] => [WHOLE],
  build(definition: ModelDefinition<Settings>, parameters: Parameters): Network {
    const network = buildEncoderNetwork(definition, parameters);
    const pruner = definition.pruner as ModelDefinition<Settings> | undefined;
    if (!pruner) return network;
    return prunedBy(
      network,
      buildEncoderNetwork(pruner, frozen(within(parameters, PRUNER_SCOPE))),
      definition.settings,
    );
  },
};

interface EncoderNetwork extends Network {
  /** The probability of every arc, which is what a pruner is asked for. */
  marginals(tape: Tape, examples: readonly Example[], vectors?: Tensor): ArcWeights[];
}

function buildEncoderNetwork(definition: ModelDefinition<Settings>, parameters: Parameters): EncoderNetwork {
  const { settings } = definition;
  const encoder = createEncoder(parameters, { ...definition, encoder: required(definition, "encoder") });
  const forParser = encoder.branch("parser");
  const parser = buildBiaffineParser(parameters, forParser.size, required(definition, "parser"), settings);
  const present = heads.filter(([name]) => definition[name]);
  const forHeads = present.some(([, head]) => head.readsStates !== false) ? encoder.branch("tagger") : null;
  const networks: HeadNetwork[] = present.map(([name, head]) =>
    head.build(parameters, forHeads?.size ?? 0, definition[name], definition),
  );

  return {
    prepare(_tape, examples) {
      parser.check(examples);
      return [];
    },

    loss(tape, examples, _subnetwork, vectors) {
      const batch = batchOf(examples, settings, vectors);
      const shared = encoder.encode(tape, batch);
      let loss = parser.loss(tape, forParser.encode(tape, shared, batch), batch);
      const states = forHeads?.encode(tape, shared, batch) ?? shared;
      for (const head of networks) loss += head.loss?.(tape, states, batch) ?? 0;
      return loss;
    },

    predict(tape, examples, options, vectors) {
      const batch = batchOf(examples, settings, vectors);
      const shared = encoder.encode(tape, batch);
      const pass = parser.predict(tape, forParser.encode(tape, shared, batch), batch, options);
      const states = forHeads?.encode(tape, shared, batch) ?? shared;
      for (const head of networks) head.predict(pass, states);
      if (options.alternatives || examples.some(({ annotation }) => annotation)) describeEach(pass);
      return pass.predictions;
    },

    marginals: (tape, examples, vectors) =>
      tape.arena.scoped(() => {
        const batch = batchOf(examples, settings, vectors);
        return parser.marginals(tape, forParser.encode(tape, encoder.encode(tape, batch), batch), batch);
      }),
  };
}

function describeEach(pass: Pass): void {
  for (const [sentence, { annotation }] of pass.batch.examples.entries())
    if (pass.options.alternatives || annotation) pass.tape.transient(() => describe(pass, sentence));
}

function describe({ tape, batch, options, predictions, treeScoresOf }: Pass, sentence: number): void {
  const scores = treeScoresOf(sentence);
  describeDistribution(tape, predictions[sentence], batch.examples[sentence], options.alternatives, {
    weights: scores.summed(),
    labels: scores.labels,
    labelScoresOf(word) {
      const byHead = scores.labelScores(word + 1);
      return (head) => rowsOf(byHead, head, 1);
    },
  });
}

/** A separate pruner proposes the arcs of the second order and gives their confidence. It also parses at order 1. */
function prunedBy(network: Network, pruner: EncoderNetwork, settings: Settings): Network {
  return {
    loss: network.loss,

    prepare(tape, examples, vectors) {
      network.prepare?.(tape, examples);
      const unlabelled = examples.map((example) => unannotated(example));
      return pruner
        .marginals(tape, unlabelled, vectors)
        .map((own) => ({ candidates: candidatesOf(own, settings.pruner) }));
    },

    predict(tape, examples, options, vectors) {
      if (options.order === 1) return pruner.predict(tape, examples, options, vectors);
      const isPruned = !options.confidence && examples.every(({ prepared }) => prepared?.candidates);
      const marginals = isPruned ? [] : pruner.marginals(tape, examples, vectors);
      const pruned = examples.map((own, at) => ({ ...own, prepared: { ...own.prepared, marginals: marginals[at] } }));
      const predictions = network.predict(tape, pruned, { ...options, alternatives: undefined }, vectors);
      // Only the pruner's scores give trees their probabilities.
      const listed = options.alternatives ? pruner.predict(tape, examples, { ...options, order: 1 }, vectors) : [];
      for (const [sentence, { alternatives }] of listed.entries()) predictions[sentence].alternatives = alternatives;
      return predictions;
    },
  };
}
