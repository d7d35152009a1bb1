// The biaffine parser of Fonseca & Martins (2020), after Dozat & Manning (2017).
import { type Parameters, within } from "../../nn/parameters.ts";
import { crossEntropy } from "../../nn/softmax.ts";
import { batchOf, perRow } from "../encoder/batch.ts";
import { collectSpellings } from "../encoder/embeddings.ts";
import { createEncoder } from "../encoder/encoder.ts";
import type { Example, Family, ModelDefinition, Network } from "../network.ts";
import { collectTags, createTagger, learntColumns } from "../tagger/tagger.ts";
import { createArcModel } from "./arc-model.ts";
import { firstOrderSearch, hingeLoss } from "./hinge-loss.ts";
import { collectLabels, labelsOf } from "./labels.ts";
import { marginalLoss } from "./marginal-loss.ts";
import { firstOrderChooser, predictTrees } from "./predict-trees.ts";
import { type BiaffineSettings, biaffineSettings } from "./settings.ts";

export const biaffine: Family<BiaffineSettings> = {
  settings: biaffineSettings,
  parseTimeSettings: [],
  needsPruner: () => false,
  collectVocabularies: (examples, settings) => ({
    ...collectSpellings(examples, settings),
    ...collectTags(examples, settings.tagger),
    ...collectLabels(examples),
  }),
  build,
};

function build(definition: ModelDefinition<BiaffineSettings>, parameters: Parameters): Network {
  const { settings, vocabularies } = definition;
  const labels = labelsOf(vocabularies);
  const encoder = createEncoder(parameters, definition);
  const forParser = encoder.forTask("parser");
  const scoreArcs = createArcModel(parameters, settings, forParser.size, labels.names.length);
  const forTagger = learntColumns(vocabularies).length > 0 ? encoder.forTask("tagger") : null;
  const tagger = createTagger(within(parameters, "tagger"), settings.tagger, forTagger?.size ?? 0, vocabularies);

  const labelTargets = ({ heads, deprels }: Example): number[] =>
    deprels.map((deprel, word) => (heads[word] === null ? -1 : labels.classOf(deprel)));

  return {
    loss(tape, examples) {
      const batch = batchOf(examples, settings);
      const shared = encoder.encode(tape, batch);
      let loss = forTagger ? tagger.loss(tape, forTagger.encode(tape, shared, batch), batch) : 0;
      const scores = scoreArcs(tape, forParser.encode(tape, shared, batch), batch);
      for (const [sentence, example] of examples.entries()) {
        const own = scores.ofSentence(sentence);
        loss += own.positionLoss(example.heads);
        loss += tape.arena.scoped(() =>
          settings.loss === "marginal"
            ? marginalLoss(tape, own, example, labels).loss
            : hingeLoss(tape, own, example, labels, settings, firstOrderSearch),
        );
      }
      if (settings.labels.joint) return loss;
      const onGoldArcs = scores.labelsOfArcs(examples.map(({ heads }) => heads));
      return loss + crossEntropy(tape, onGoldArcs, Int32Array.from(perRow(examples, labelTargets, -1)));
    },

    predict(tape, examples, options) {
      const batch = batchOf(examples, settings);
      const shared = encoder.encode(tape, batch);
      const tags =
        forTagger && tape.transient(() => tagger.predict(tape, forTagger.encode(tape, shared, batch), batch));
      const scores = scoreArcs(tape, forParser.encode(tape, shared, batch), batch);
      const trees = predictTrees(tape, scores, batch, labels, firstOrderChooser(settings.loss, options), options);
      return trees.map((tree, sentence) => ({ ...tags?.[sentence], ...tree }));
    },
  };
}
