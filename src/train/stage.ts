// Trains one model, from its first weights or its checkpoint to its file.
import { count } from "../formats/messages.ts";
import { FAMILIES } from "../models/families.ts";
import { type Example, type ModelDefinition, PRUNER_SCOPE, VECTORS } from "../models/network.ts";
import { SEGMENTER_SCOPE } from "../models/segmenter/segmenter.ts";
import { inTransformer } from "../models/transformer/definition.ts";
import type { ParameterSpec } from "../nn/parameters.ts";
import { startFrom } from "../nn/trainable.ts";
import { cutIntoBatches, wordCount } from "../pipeline/batches.ts";
import type { Calibration } from "../pipeline/calibration.ts";
import type { DownloadProgress } from "../pipeline/host.ts";
import { encodeModel, type Model } from "../pipeline/model-file.ts";
import { blendWithStart } from "./blend.ts";
import { encodeCheckpoint, restoreCheckpoint } from "./checkpoint.ts";
import { contentOf, type TrainingData, totalWords } from "./data.ts";
import { type DevScores, fitCalibration } from "./dev-scores.ts";
import { checkpointPath, logPath } from "./files.ts";
import { startNewItems } from "./growth.ts";
import type { TrainingHost } from "./host.ts";
import { grownVocabularies, inheritanceFrom } from "./init.ts";
import { runLoop, type TrainingProgress } from "./loop.ts";
import type { Settings, TrainingOptions } from "./options.ts";
import { withoutAddresses } from "./privacy.ts";
import { type LogEntry, runState } from "./run-state.ts";
import { type TrainedSegmenter, trainSegmenter } from "./segmenter/segmenter.ts";
import { startTrainer, type Trainer } from "./trainer.ts";
import type { RunTransformer } from "./transformer.ts";

export interface TrainingControls {
  /** Called after every batch, and before the first as a transformer's files are downloaded. */
  onProgress?(progress: TrainingProgress | DownloadProgress): void;
  /** Called with each thing that a person watching would want to know. */
  onNotice?(message: string): void;
  /** On an abort, training saves a checkpoint and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface TrainingResult {
  /** The scores of the weights that were saved, which are those after batch `bestBatch`. */
  dev: DevScores;
  bestBatch: number;
  batches: number;
  seconds: number;
  stoppedBy: "batches" | "epochs" | "minutes" | "patience";
  /** The path of the JSON Lines log. */
  log: string;
}

/** What both stages of a run share. */
export interface Run extends TrainingControls {
  host: TrainingHost;
  options: TrainingOptions;
  /** Each stage leaves its examples prepared, so that the next finds a frozen transformer's work done. */
  data: TrainingData;
  transformer: RunTransformer | null;
  /** The model that training starts from. */
  earlier: Model | null;
}

/** Preparing can take minutes, and an abort is noticed only between slices of this many words. */
const PREPARED_AT_ONCE = 3000;

export async function trainStage(
  run: Run,
  stage: TrainingProgress["stage"],
  settings: Settings,
  out: string,
  pruner: Model | null,
): Promise<TrainingResult> {
  const { host, options, data, transformer, earlier, signal } = run;
  const { vectors } = data;
  const found = {
    ...FAMILIES[settings.model.family].collectVocabularies(data.train.concat(data.silver), settings.model, vectors),
    ...(vectors && !earlier && { [VECTORS.vocabulary]: vectors.words }),
  };
  const inherited = earlier && inheritanceFrom(earlier, settings.model);
  const definition: ModelDefinition = {
    settings: settings.model,
    vocabularies: earlier ? grownVocabularies(earlier, found) : found,
    vectorSize: vectors?.dimension ?? 0,
    transformer: transformer?.definition,
    pruner: pruner?.definition,
  };
  function given(spec: ParameterSpec): Float32Array {
    if (transformer && inTransformer(spec)) return transformer.floats(spec);
    if (vectors && spec.name === VECTORS.table) return vectors.values;
    return pruner?.floats({ ...spec, name: spec.name.slice(PRUNER_SCOPE.length + 1) }) as Float32Array;
  }

  const kernels = await host.loadKernels(options.backend ?? "auto");
  const threads = options.threads ?? host.defaultThreads;
  const trainer = await startTrainer(host, kernels, { definition, settings: settings.training, threads, given });
  try {
    const { parameters } = trainer;
    for (const parameter of parameters) startFrom(parameter, inherited?.(parameter) ?? new Float32Array(0));
    const best = new Map(parameters.map(({ name, value }) => [name, new Float32Array(value.rows * value.cols)]));
    const helpers = JSON.stringify([
      definition.transformer,
      pruner?.provenance,
      pruner?.calibrations,
      ...(earlier ? [earlier.provenance, earlier.calibrations] : []),
    ]);
    const identity = { settings, dataDigest: host.digest([...contentOf(data), helpers]) };
    const [checkpoint, log] = [checkpointPath(out), logPath(out)];
    let state = runState.parse({});
    if (host.exists(checkpoint)) {
      const source = await host.openModel(checkpoint);
      try {
        state = restoreCheckpoint(source, identity, { parameters, best });
      } finally {
        source.close();
      }
    } else if (earlier) await startNewItems(trainer, earlier.definition, definition.vocabularies, data.train);
    const resumedAt = state.batches;
    const saveCheckpoint = (): Promise<void> =>
      host.writeFile(checkpoint, encodeCheckpoint(identity, state, { parameters, best }));
    // From here on, a run that is killed need not train its pruner again.
    if (pruner && !options.pruner && resumedAt === 0) await saveCheckpoint();
    const silver = data.silver.length > 0 ? ` and ${count(totalWords(data.silver), "silver word")}` : "";
    const size = `${count(data.train.length, "sentence")} (${count(totalWords(data.train), "word")})${silver}`;
    const start = state.batches > 0 ? `, from the checkpoint at batch ${state.batches}` : "";
    run.onNotice?.(`Training the ${stage} on ${size} with ${count(threads, "thread")}${start}.`);

    const lineOf = (entry: LogEntry): string => `${JSON.stringify(entry)}\n`;
    await host.writeFile(log, state.log.map(lineOf));
    await trainer.refresh();
    if (transformer && !transformer.definition.fineTuned && !data.train[0].prepared) {
      run.onNotice?.("First the transformer reads every sentence, once for the whole run.");
    }
    run.data = {
      ...data,
      train: await prepare(trainer, data.train, signal),
      silver: await prepare(trainer, data.silver, signal),
      dev: await prepare(trainer, data.dev, signal),
    };
    const stoppedBy = await runLoop({
      trainer,
      settings: settings.training,
      train: run.data.train,
      silver: run.data.silver,
      dev: run.data.dev,
      state,
      best,
      saveCheckpoint,
      log: (entry) => host.appendFile(log, lineOf(entry)),
      report: (progress) => run.onProgress?.({ stage, ...progress }),
      signal,
    });

    let segmenter: TrainedSegmenter | undefined;
    if (stage === "parser" && settings.training.segmenter.enabled) {
      // From here on, a run that is stopped has only the segmenter to train again.
      await saveCheckpoint();
      run.onNotice?.("Training the segmenter.");
      const before = earlier?.segmenter && { definition: earlier.segmenter, floats: earlier.floats };
      segmenter = await trainSegmenter(kernels, data.surfaces, settings.training, before, signal);
    }

    const { batch: bestBatch, dev: parserScores } = state.best as NonNullable<typeof state.best>;
    const { blend } = settings.training;
    const blendScores = inherited && blend > 0 && (await blendWithStart(trainer, best, inherited, blend, run.data.dev));
    if (blendScores) run.onNotice?.("The weights are blended with those of --init, so that less is forgotten.");
    else if (inherited && blend > 0)
      run.onNotice?.("The weights are not blended with those of --init: that scores worse.");
    const dev = { ...(blendScores || parserScores), ...segmenter?.scores };
    for (const parameter of parameters) startFrom(parameter, best.get(parameter.name) as Float32Array);
    const calibrations = await calibrate(trainer, run.data.dev, settings.model.order);
    const { licence, storage, checkpointMinutes: _checkpointMinutes, ...trainingSettings } = settings.training;
    const provenance = { data: data.names, licence, devScores: dev, batches: bestBatch, trainingSettings };
    const floats = (spec: ParameterSpec): Float32Array =>
      segmenter && spec.name.startsWith(SEGMENTER_SCOPE)
        ? segmenter.floats(spec)
        : (best.get(spec.name) ?? given(spec));
    const tokenizer = transformer?.definition.fineTuned ? transformer.tokenizer : undefined;
    const model = { definition, calibrations, provenance, tokenizer, segmenter: segmenter?.definition, floats };
    await host.writeFile(out, encodeModel(withoutAddresses(model), storage));
    if (state.batches > resumedAt) await host.remove(checkpoint);
    else run.onNotice?.(`The run was already at its limit, so ${checkpoint} is kept for going further.`);
    return { dev, bestBatch, batches: state.batches, seconds: state.seconds, stoppedBy, log };
  } finally {
    await trainer.close();
  }
}

async function prepare(trainer: Trainer, examples: readonly Example[], signal?: AbortSignal): Promise<Example[]> {
  const slices: Example[][] = [];
  for (const slice of cutIntoBatches(examples, wordCount, PREPARED_AT_ONCE)) {
    slices.push(await trainer.prepare(slice));
    await new Promise(setImmediate);
    signal?.throwIfAborted();
  }
  return slices.flat();
}

/** Each order finds its own trees, and with a separate pruner even has its own network, so each is fitted apart. */
async function calibrate(trainer: Trainer, dev: readonly Example[], highest: 1 | 2): Promise<Calibration[]> {
  const calibrations: Calibration[] = [];
  for (const order of ([1, 2] as const).slice(0, highest)) {
    calibrations.push(fitCalibration(dev, await trainer.predict(dev, { order, confidence: true })));
  }
  return calibrations;
}
