// Trains one model, from its first weights or its checkpoint to its file.
import { UsageError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import type { ByteSource } from "../../formats/safetensors.ts";
import type { Example } from "../../models/network.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { startFrom } from "../../nn/trainable.ts";
import { cutIntoBatches, wordCount } from "../../pipeline/batches.ts";
import type { DownloadProgress } from "../../pipeline/host.ts";
import type { Model } from "../../pipeline/model-file.ts";
import { blendWithStart } from "../adapt/blend.ts";
import { startNewItems } from "../adapt/growth.ts";
import { inheritanceFrom } from "../adapt/init.ts";
import { type Defined, defineModel } from "../data/define.ts";
import { contentOf, type TrainingData, totalWords } from "../data/read.ts";
import type { TrainingHost } from "../host.ts";
import { startTrainer, type Trainer } from "../optimize/trainer.ts";
import type { Settings, TrainingOptions } from "../options.ts";
import type { RunTransformer } from "../transformer.ts";
import { CHECKPOINT_VERSION, encodeCheckpoint, restoreCheckpoint, versionOfCheckpoint } from "./checkpoint.ts";
import { type DevScores, scoreDev } from "./dev-scores.ts";
import { checkpointPath, logPath } from "./files.ts";
import { runLoop, type TrainingProgress } from "./loop.ts";
import { hasSegmenter, saveModel } from "./save.ts";
import { type LogEntry, runState } from "./state.ts";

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
  /** With several treebanks, this maps the path of each further dev file to its scores. */
  otherDev?: Record<string, DevScores>;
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

/** One model of a run: the parser, or the pruner that it needs. */
export interface Stage extends Defined {
  name: TrainingProgress["stage"];
  settings: Settings;
  out: string;
  pruner: Model | null;
  /** This is the format version of the stage's checkpoints. */
  version: number;
  kernels: Kernels;
  threads: number;
  trainer: Trainer;
  /** The weights that scored best so far, by name. */
  best: Map<string, Float32Array>;
  inherited: ReturnType<typeof inheritanceFrom> | null;
}

export async function trainStage(
  run: Run,
  name: Stage["name"],
  settings: Settings,
  out: string,
  pruner: Model | null,
): Promise<TrainingResult> {
  const { host, options, earlier } = run;
  const version = (await readCheckpoint(run, out, versionOfCheckpoint)) ?? CHECKPOINT_VERSION;
  const defined = defineModel(run, settings, pruner, version);
  const inherited = earlier && inheritanceFrom(earlier, settings.model);
  const kernels = await host.loadKernels(options.backend ?? "auto");
  const threads = options.threads ?? host.defaultThreads;
  const trainer = await startTrainer(host, kernels, { ...defined, settings: settings.training, threads });
  try {
    const { parameters } = trainer;
    for (const parameter of parameters) startFrom(parameter, inherited?.(parameter) ?? new Float32Array(0));
    const best = new Map(parameters.map(({ name, value }) => [name, new Float32Array(value.rows * value.cols)]));
    const stage = { ...defined, name, settings, out, pruner, version, kernels, threads, trainer, best, inherited };
    return await (settings.training.refit ? refit : fit)(run, stage);
  } finally {
    await trainer.close();
  }
}

/** Returns null if the model has no checkpoint. */
export async function readCheckpoint<Result>(
  { host }: Pick<Run, "host">,
  out: string,
  read: (source: ByteSource) => Result,
): Promise<Result | null> {
  if (!host.exists(checkpointPath(out))) return null;
  const source = await host.openModel(checkpointPath(out));
  try {
    return read(source);
  } finally {
    source.close();
  }
}

/** Trains the network, and then all that goes with it. */
async function fit(run: Run, stage: Stage): Promise<TrainingResult> {
  const { host, options, data, transformer, earlier, signal } = run;
  const { name, settings, out, pruner, definition, trainer, best, inherited } = stage;
  const tensors = { parameters: trainer.parameters, best };
  const helpers = JSON.stringify([
    definition.transformer,
    pruner?.provenance,
    pruner?.calibrations,
    ...(earlier ? [earlier.provenance, earlier.calibrations] : []),
  ]);
  const identity = { version: stage.version, settings, dataDigest: host.digest([...contentOf(data), helpers]) };
  const [checkpoint, log] = [checkpointPath(out), logPath(out)];
  const restored = await readCheckpoint(run, out, (source) => restoreCheckpoint(source, identity, tensors));
  if (earlier && !restored) await startNewItems(trainer, earlier.definition, definition.vocabularies, data.train);
  const state = restored ?? runState.parse({});
  const resumedAt = state.batches;
  const saveCheckpoint = (): Promise<void> => host.writeFile(checkpoint, encodeCheckpoint(identity, state, tensors));
  // From here on, a run that is killed need not train its pruner again.
  if (pruner && !options.pruner && resumedAt === 0) await saveCheckpoint();
  const { portions } = data;
  const silver = data.silver.length > 0 ? ` and ${count(portions.words, "silver word")}` : "";
  const size = `${count(data.train.length, "sentence")} (${count(totalWords(data.train), "word")})${silver}`;
  const start = state.batches > 0 ? `, from the checkpoint at batch ${state.batches}` : "";
  run.onNotice?.(`Training the ${name} on ${size} with ${count(stage.threads, "thread")}${start}.`);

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
    // A portion is prepared whole: an abort in the middle of that would leave no checkpoint.
    portions: { ...portions, read: async (portion) => prepare(trainer, await portions.read(portion)) },
    dev: run.data.dev,
    state,
    best,
    saveCheckpoint,
    log: (entry) => host.appendFile(log, lineOf(entry)),
    report: (progress) => run.onProgress?.({ stage: name, ...progress }),
    signal,
  });

  // From here on, a run that is stopped has only the segmenter to train again.
  if (hasSegmenter(stage)) await saveCheckpoint();
  const { blend } = settings.training;
  if (inherited && blend > 0) {
    const isBlended = await blendWithStart(trainer, best, inherited, blend, run.data.dev);
    run.onNotice?.(
      isBlended
        ? "The weights are blended with those of --init, so that less is forgotten."
        : "The weights are not blended with those of --init: that scores worse.",
    );
  }
  const bestBatch = state.best?.batch ?? 0;
  const { licence: _licence, storage: _storage, checkpointMinutes: _minutes, ...trainingSettings } = settings.training;
  // A run that is resumed with a lower limit, so as to end it, still gives the segmenter as long as the parser had.
  const { maxBatches } = settings.training;
  const training = { ...settings.training, maxBatches: maxBatches && Math.max(maxBatches, state.batches) };
  const dev = await saveModel(
    run,
    { ...stage, settings: { ...settings, training } },
    { data: data.names, batches: bestBatch, trainingSettings },
  );
  const otherDev: Record<string, DevScores> = {};
  for (const { file, examples } of data.otherDev) otherDev[file] = scoreDev(examples, await trainer.predict(examples));
  if (state.batches > resumedAt) await host.remove(checkpoint);
  else run.onNotice?.(`The run was already at its limit, so ${checkpoint} is kept for going further.`);
  const result = { dev, bestBatch, batches: state.batches, seconds: state.seconds, stoppedBy, log };
  return data.otherDev.length > 0 ? { ...result, otherDev } : result;
}

/** Keeps the network of `--init` as it is, and with it the record of how it was trained. */
async function refit(run: Run, stage: Stage): Promise<TrainingResult> {
  const { data, batches, trainingSettings } = (run.earlier as Model).provenance;
  const { trainer, best, inherited, settings } = stage;
  const began = performance.now();
  for (const parameter of trainer.parameters) {
    const values = inherited?.(parameter);
    if (!values)
      throw new UsageError("BAD_SETTING", `The model of --init lacks ${parameter.name}, and refit trains no network.`);
    best.set(parameter.name, values);
  }
  for (const option of ["text", "lexicon"] as const) {
    if (data[option] && !run.options[option])
      run.onNotice?.(`The model had --${option}, and without it forgets what that taught.`);
  }
  const log = logPath(stage.out);
  await run.host.writeFile(log, []);
  run.data = { ...run.data, dev: await prepare(trainer, run.data.dev, run.signal) };
  const { segmenter, language } = settings.training;
  const dev = await saveModel(run, stage, {
    data: { ...run.data.names, train: data.train, silver: data.silver },
    batches,
    trainingSettings: { ...trainingSettings, segmenter, language, refit: true },
  });
  return {
    dev,
    bestBatch: batches,
    batches: 0,
    seconds: (performance.now() - began) / 1000,
    stoppedBy: "batches",
    log,
  };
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
