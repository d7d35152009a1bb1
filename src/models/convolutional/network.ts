// Three networks in a row, which share nothing that is trained: tags, then arcs, then labels.
import { type Parameters, within } from "../../nn/parameters.ts";
import { checkConstraints, hasConstraints } from "../constraints.ts";
import { labelsOf } from "../labels.ts";
import { type ModelDefinition, type Network, type Prediction, type Subnetwork, VECTORS, WHOLE } from "../network.ts";
import { secondThoughts } from "./second-thoughts.ts";
import type { ConvolutionalSettings } from "./settings.ts";
import { createArcStage, createLabelStage } from "./stages.ts";
import { createWindowTagger } from "./tagger.ts";
import { inGroups, inPieces } from "./updates.ts";

const ARCS: Subnetwork = { prefix: "arcs.", metric: "UAS", given: ["upos"] };
const LABELS: Subnetwork = { prefix: "labels.", metric: "LAS", given: ["upos", "heads"] };
/** The tagger never reads the heads. Giving them spares the search for them. */
const TAGGER: Subnetwork = { prefix: "tagger.", metric: "UPOS", given: ["heads"] };

/** A treebank without UPOS has no tagger, and the parser sees one tag everywhere. */
export const subnetworksOf = ({ vocabularies }: ModelDefinition): Subnetwork[] =>
  vocabularies.upos.length > 0 ? [ARCS, LABELS, TAGGER] : [ARCS, LABELS];

export function buildConvolutionalNetwork(
  definition: ModelDefinition<ConvolutionalSettings>,
  parameters: Parameters,
): Network {
  const { vocabularies, vectorSize } = definition;
  const labels = labelsOf(vocabularies);
  const pretrained =
    vectorSize > 0 ? parameters.table(VECTORS.table, vocabularies[VECTORS.vocabulary].length, vectorSize, null) : null;
  const arcStage = createArcStage(within(parameters, "arcs"), definition, labels, pretrained);
  const labelStage = createLabelStage(within(parameters, "labels"), definition, labels, pretrained);
  const tagger = subnetworksOf(definition).includes(TAGGER)
    ? createWindowTagger(within(parameters, "tagger"), definition, pretrained)
    : null;
  const learners = [
    [ARCS, arcStage],
    [LABELS, labelStage],
    [TAGGER, tagger],
  ] as const;

  return {
    divide(example, { prefix }) {
      if (prefix === TAGGER.prefix) return inPieces(example, definition.settings.tagger.wordsPerUpdate);
      return inGroups(example, definition.settings[prefix === ARCS.prefix ? "arcs" : "labels"].wordsPerUpdate);
    },

    loss: (tape, examples, { prefix } = WHOLE) =>
      learners.reduce(
        (total, [subnetwork, learner]) =>
          total + (learner && subnetwork.prefix.startsWith(prefix) ? learner.loss(tape, examples) : 0),
        0,
      ),

    predict(tape, examples, options) {
      for (const example of examples) if (hasConstraints(example)) checkConstraints(example, labels);
      const tags = tape.transient(() => tagger?.predict(tape, examples));
      const tagged = examples.map((example, sentence) => ({ ...example, upos: tags?.[sentence] ?? example.upos }));
      const trees = tape.transient(() => arcStage.predict(tape, tagged, options));
      const attached = tagged.map((example, sentence) => ({ ...example, heads: trees[sentence].choices }));
      return labelStage
        .predict(tape, attached, options)
        .map(({ choices: deprels, chances: deprel }, sentence): Prediction => {
          const { choices: heads, chances: head } = trees[sentence];
          const found = {
            upos: tags?.[sentence],
            heads,
            deprels,
            ...(head && deprel && { confidence: { head, deprel } }),
          };
          if (!options.alternatives && !examples[sentence].annotation) return found;
          const stages = { arcStage, labelStage, labels };
          return { ...found, ...tape.transient(() => secondThoughts(tape, stages, tagged[sentence], options)) };
        });
    },
  };
}
