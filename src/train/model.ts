// Makes one model file: the lemmatizer, the network and the segmenter, each afresh or from the starting model.
import { withoutSegmenter } from "../models/components.ts";
import { type BareModel, withPruner } from "../models/lists.ts";
import { inTransformer } from "../models/transformer/definition.ts";
import { encodeModel, type Provenance } from "../pipeline/model-file.ts";
import { withLearnt } from "./adapt/learnt.ts";
import { checkSizes } from "./adapt/start.ts";
import { defineNetwork, withOwnLabels } from "./data/define.ts";
import type { TrainingData } from "./data/read.ts";
import { trainLemmatizer } from "./lemmatizer/lemmatizer.ts";
import { keepNetwork, measureNetwork, type Run, type Stage, type TrainingResult, trainNetwork } from "./network.ts";
import { startTrainer } from "./optimize/trainer.ts";
import { checkpointPath, logPath } from "./run/files.ts";
import { trainSegmenter } from "./segmenter/segmenter.ts";

/**
 * The network's definition, with the values of the parameters that come from outside: vectors, transformer and pruner.
 */
function untrained(data: TrainingData, { settings, start, transformer, pruner }: Stage): BareModel {
  if (start) checkSizes(start, settings.model);
  const model: BareModel = {
    definition: { ...defineNetwork(data, settings, start?.definition), transformer: transformer?.definition },
    floats: (spec) =>
      transformer && inTransformer(spec) ? transformer.floats(spec) : (data.vectors?.values as Float32Array),
  };
  if (!pruner) return model;
  return withPruner(model, {
    ...pruner,
    definition: { ...withoutSegmenter(pruner.definition), knownWords: data.knownWords },
  });
}

export async function trainModel(run: Run, stage: Stage): Promise<TrainingResult> {
  const { host, onNotice = () => {} } = run;
  const { settings, out, start, transformer } = stage;
  const { refit, storage, maxBatches } = settings.training;
  const began = performance.now();
  // Refitting keeps the network, and learns the other components afresh.
  const [kept, adapted] = refit ? [start, null] : [null, start];
  const draft = trainLemmatizer(untrained(run.data, stage), run.data, settings.training, start, onNotice);

  const kernels = await host.loadKernels(run.options.backend ?? "auto");
  const trainer = await startTrainer(host, kernels, draft, settings.training, run.threads);
  const { weights, wasAtLimit, calibrations, ...result } = await (async () => {
    const network = await (kept ? keepNetwork(run, stage, kept, trainer) : trainNetwork(run, stage, draft, trainer));
    return { ...network, ...(await measureNetwork(run.data, settings, trainer, network.weights)) };
  })().finally(trainer.close);
  let model: BareModel = {
    definition: withOwnLabels(draft.definition, run.data, start?.definition),
    floats: (spec) => weights.get(spec.name) ?? draft.floats(spec),
  };

  if (stage.name === "parser" && settings.training.segmenter.enabled) {
    onNotice("Training the segmenter.");
    // A run that is resumed with a lower limit, so as to end it, still gives the segmenter as long as the parser had.
    const training = { ...settings.training, maxBatches: maxBatches && Math.max(maxBatches, result.batches) };
    const trained = await trainSegmenter(kernels, model, run.data, training, adapted, run.signal);
    model = trained.model;
    result.dev = { ...result.dev, ...trained.scores };
  }

  const whole = {
    ...model,
    calibrations,
    provenance: provenanceOf(run.data, stage, result),
    tokenizer: transformer?.definition.fineTuned ? transformer.tokenizer : undefined,
    learnt: kept ? kept.learnt : withLearnt(start?.learnt, run.data.train),
  };
  await host.writeFile(out, encodeModel(whole, storage));
  if (wasAtLimit) onNotice(`The run was already at its limit, so ${checkpointPath(out)} is kept for going further.`);
  else if (!kept) await host.remove(checkpointPath(out));
  return { ...result, ...(kept && { seconds: (performance.now() - began) / 1000 }), log: logPath(out) };
}

function provenanceOf(
  { names }: TrainingData,
  { settings, start }: Stage,
  { dev, bestBatch }: Pick<TrainingResult, "dev" | "bestBatch">,
): Provenance {
  const { licence, storage: _storage, checkpointMinutes: _minutes, ...trainingSettings } = settings.training;
  const own = { data: names, batches: bestBatch, trainingSettings, licence, devScores: dev };
  if (!start || !trainingSettings.refit) return own;
  // A refitted model keeps the record of how its network was trained.
  const [{ train, silver, entities, treebanks }, { segmenter, language, refit }] = [
    start.provenance.data,
    trainingSettings,
  ];
  return {
    ...own,
    data: { ...names, train, silver, entities, treebanks },
    trainingSettings: { ...start.provenance.trainingSettings, segmenter, language, refit },
  };
}
