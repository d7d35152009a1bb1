// The convolutional family (Fonseca & Aluísio 2015): three networks in a row, for tags, arcs and labels, which share
// nothing that is trained.
import { type Parameters, within } from "../../nn/parameters.ts";
import { frequent } from "../../text/forms/vocabulary.ts";
import type { Corpus } from "../component.ts";
import { type ComponentData, type ModelDefinition, required } from "../components.ts";
import { checkConstraints, hasConstraints } from "../constraints/given.ts";
import { describeDistribution } from "../distribution.ts";
import { collectLabels, labelsOf } from "../labels.ts";
import { emptyPrediction, type Network, type Subnetwork, WHOLE } from "../network.ts";
import { buildVectorTable } from "../vectors.ts";
import { collectAffixes } from "./features.ts";
import { type ConvolutionalSettings, convolutionalSettings } from "./settings.ts";
import { createArcStage, createLabelStage } from "./stages.ts";
import { createWindowTagger } from "./tagger.ts";
import { inGroups, inRuns } from "./updates.ts";
import { collectWords, fitVectors } from "./words.ts";

const ARCS: Subnetwork = { prefix: "arcs.", metric: "UAS", given: ["upos"] };
const LABELS: Subnetwork = { prefix: "labels.", metric: "LAS", given: ["upos", "heads"] };
/** The tagger never reads the heads. Giving them spares the search for them. */
const TAGGER: Subnetwork = { prefix: "tagger.", metric: "UPOS", given: ["heads"] };

export const convolutional = {
  settings: convolutionalSettings,
  parseTimeSettings: (): string[] => [],
  needsPruner: (): boolean => false,
  hasEncoder: false,
  learnsSeveralRoots: true,
  prepareVectors: fitVectors,
  collect: ({ examples, vectors }: Corpus, { words, tagger }: ConvolutionalSettings): ComponentData => ({
    windows: {
      words: collectWords(examples, words.minCount, vectors),
      affixes: collectAffixes(examples, tagger.affixLength),
      upos: frequent(examples.flatMap(({ upos }) => upos)),
    },
    parser: collectLabels(examples),
  }),
  // A treebank without UPOS has no tagger, and the parser sees one tag everywhere.
  subnetworksOf: ({ windows }: ComponentData): Subnetwork[] =>
    windows?.upos.length ? [ARCS, LABELS, TAGGER] : [ARCS, LABELS],
  build: buildConvolutionalNetwork,
};

export function buildConvolutionalNetwork(
  definition: ModelDefinition<ConvolutionalSettings>,
  parameters: Parameters,
): Network {
  const { settings, vectors } = definition;
  const labels = labelsOf(required(definition, "parser"));
  const inputs = {
    ...required(definition, "windows"),
    settings,
    pretrained: vectors ? buildVectorTable(parameters, vectors) : null,
  };
  const arcStage = createArcStage(within(parameters, "arcs"), inputs, labels);
  const labelStage = createLabelStage(within(parameters, "labels"), inputs, labels);
  const tagger = inputs.upos.length > 0 ? createWindowTagger(within(parameters, "tagger"), inputs) : null;

  return {
    divide(example, { prefix }) {
      if (prefix === TAGGER.prefix) return inRuns(example, settings.tagger.wordsPerUpdate);
      return inGroups(example, settings[prefix === ARCS.prefix ? "arcs" : "labels"].wordsPerUpdate);
    },

    loss(tape, examples, { prefix } = WHOLE) {
      const lossOf = (own: Subnetwork, stage: Pick<Network, "loss"> | null): number =>
        stage && own.prefix.startsWith(prefix) ? stage.loss(tape, examples) : 0;
      return lossOf(ARCS, arcStage) + lossOf(LABELS, labelStage) + lossOf(TAGGER, tagger);
    },

    predict(tape, examples, options) {
      for (const example of examples) if (hasConstraints(example)) checkConstraints(example, labels);
      const tags = tape.transient(() => tagger?.predict(tape, examples));
      const tagged = examples.map((example, sentence) => ({ ...example, upos: tags?.[sentence] ?? example.upos }));
      const predictions = examples.map((_, sentence) => Object.assign(emptyPrediction(), { upos: tags?.[sentence] }));
      tape.transient(() => arcStage.predict(tape, tagged, options, predictions));
      const attached = tagged.map((example, sentence) => ({ ...example, heads: predictions[sentence].heads }));
      labelStage.predict(tape, attached, options, predictions);
      for (const [sentence, example] of tagged.entries()) {
        if (!options.alternatives && !example.annotation) continue;
        tape.transient(() => {
          const [weights, labelScoresOf] = [arcStage.weights(tape, example), labelStage.scorer(tape, example)];
          describeDistribution(tape, predictions[sentence], example, options.alternatives, {
            weights,
            labels,
            labelScoresOf,
          });
        });
      }
      return predictions;
    },
  };
}
