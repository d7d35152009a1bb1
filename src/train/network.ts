// Trains a network, from its first weights or its checkpoint, and measures it.
import { UsageError } from "../document/errors.ts";
import { count } from "../document/messages.ts";
import { cutIntoBatches, totalWords, wordCount } from "../models/batches.ts";
import type { BareModel } from "../models/lists.ts";
import type { Example } from "../models/network.ts";
import { isFrozen } from "../models/transformer/definition.ts";
import { startFrom, type Trainable } from "../nn/trainable.ts";
import type { Calibration } from "../pipeline/calibration.ts";
import type { DownloadProgress } from "../pipeline/host.ts";
import { asStored, type Model } from "../pipeline/model-file.ts";
import { blendWithStart } from "./adapt/blend.ts";
import { startNewItems } from "./adapt/growth.ts";
import { valuesIn } from "./adapt/start.ts";
import { contentOf } from "./data/digest.ts";
import type { TrainingData } from "./data/read.ts";
import type { TrainingHost } from "./host.ts";
import type { Trainer } from "./optimize/trainer.ts";
import type { Settings, TrainingOptions } from "./options.ts";
import { encodeCheckpoint, type Pinned, readCheckpoint, restore } from "./run/checkpoint.ts";
import { type DevScores, fitCalibration, scoreDev } from "./run/dev-scores.ts";
import { checkpointPath, logPath } from "./run/files.ts";
import { runLoop, type TrainingProgress } from "./run/loop.ts";
import { type LogEntry, runState } from "./run/state.ts";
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
  /** The scores on the dev data of each further treebank, by the path of its file, or else by the treebank's name. */
  otherDev?: Record<string, DevScores>;
  bestBatch: number;
  batches: number;
  seconds: number;
  stoppedBy: "batches" | "epochs" | "minutes" | "patience";
  /** The path of the JSON Lines log. */
  log: string;
}

/** What the models of a run share. */
export interface Run extends TrainingControls {
  host: TrainingHost;
  options: TrainingOptions;
  pinned: Pinned;
  threads: number;
  /** Training a network leaves the examples prepared, so that the next finds a frozen transformer's work done. */
  data: TrainingData;
}

/** One model of a run: the parser, or the pruner that it needs. */
export interface Stage {
  name: "pruner" | "parser";
  settings: Settings;
  out: string;
  start: Model | null;
  transformer: RunTransformer | null;
  pruner: Model | null;
}

export interface TrainedNetwork extends Pick<TrainingResult, "bestBatch" | "batches" | "seconds" | "stoppedBy"> {
  /** The values of the parameters that training changes, by name. */
  weights: Map<string, Float32Array>;
  /** Whether a checkpoint had already used up the run's limit. */
  wasAtLimit: boolean;
}

/** Preparing can take minutes, and an abort is noticed only between slices of this many words. */
const PREPARED_AT_ONCE = 3000;

async function prepare(trainer: Trainer, examples: readonly Example[], signal?: AbortSignal): Promise<Example[]> {
  const slices: Example[][] = [];
  for (const slice of cutIntoBatches(examples, wordCount, PREPARED_AT_ONCE)) {
    slices.push(await trainer.prepare(slice));
    await new Promise(setImmediate);
    signal?.throwIfAborted();
  }
  return slices.flat();
}

export async function trainNetwork(
  run: Run,
  stage: Stage,
  { definition }: BareModel,
  trainer: Trainer,
): Promise<TrainedNetwork> {
  const { host, data, signal } = run;
  const { name, settings, start, pruner } = stage;
  const valuesOf = valuesIn(start);
  function startOf({ name, value }: Trainable): Float32Array | undefined {
    const own = valuesOf(name);
    // A table of tags by tags grows both ways, so its old values would land in the wrong places.
    return own && (own.spec.rows === value.rows || own.spec.cols === value.cols) ? own.values : undefined;
  }
  const { parameters } = trainer;
  for (const parameter of parameters) startFrom(parameter, startOf(parameter) ?? new Float32Array(0));
  const best = new Map(parameters.map(({ name, value }) => [name, new Float32Array(value.rows * value.cols)]));

  const others = [pruner?.provenance, pruner?.calibrations, ...(start ? [start.provenance, start.calibrations] : [])];
  const dataDigest = host.digest([...contentOf(data), JSON.stringify([definition.transformer, ...others])]);
  const identity = { settings, dataDigest, pinned: run.pinned };
  const [checkpoint, log] = [checkpointPath(stage.out), logPath(stage.out)];
  const restored = await readCheckpoint(host, checkpoint, (own) => restore(own, identity, { parameters, best }));
  if (start && !restored) await startNewItems(trainer, start.definition, definition, data.train);
  const state = restored ?? runState.parse({});
  const resumedAt = state.batches;
  const saveCheckpoint = (): Promise<void> =>
    host.writeFile(checkpoint, encodeCheckpoint(identity, state, { parameters, best }));
  // From here on, a run that is killed need not train its pruner again.
  if (pruner && !run.options.pruner && resumedAt === 0) await saveCheckpoint();
  const { portions } = data;
  const silver = data.silver.length > 0 ? ` and ${count(portions.words, "silver word")}` : "";
  const size = `${count(data.train.length, "sentence")} (${count(totalWords(data.train), "word")})${silver}`;
  const from = resumedAt > 0 ? `, from the checkpoint at batch ${resumedAt}` : "";
  run.onNotice?.(`Training the ${name} on ${size} with ${count(run.threads, "thread")}${from}.`);

  const lineOf = (entry: LogEntry): string => `${JSON.stringify(entry)}\n`;
  await host.writeFile(log, state.log.map(lineOf));
  await trainer.refresh();
  if (definition.transformer && isFrozen(definition.transformer) && !data.train[0].prepared)
    run.onNotice?.("First the transformer reads every sentence, once for the whole run.");
  run.data = { ...data };
  for (const set of ["train", "silver", "dev"] as const) run.data[set] = await prepare(trainer, data[set], signal);
  const stoppedBy = await runLoop({
    ...run.data,
    trainer,
    settings: settings.training,
    // A portion is prepared whole: an abort in the middle of that would leave no checkpoint.
    portions: { ...portions, read: async (portion) => prepare(trainer, await portions.read(portion)) },
    state,
    best,
    saveCheckpoint,
    log: (entry) => host.appendFile(log, lineOf(entry)),
    report: (progress) => run.onProgress?.({ stage: name, ...progress }),
    signal,
  });

  // From here on, a run that is stopped has only the segmenter to train again.
  if (settings.training.segmenter.enabled && name === "parser") await saveCheckpoint();
  const { blend } = settings.training;
  if (start && blend > 0) {
    const isBlended = await blendWithStart(trainer, best, startOf, blend, run.data.dev);
    run.onNotice?.(
      isBlended
        ? "The weights are blended with those of `init`, so that less is forgotten."
        : "The weights are not blended with those of `init`: that scores worse.",
    );
  }
  const { batches, seconds } = state;
  return {
    weights: best,
    bestBatch: state.best?.batch ?? 0,
    batches,
    seconds,
    stoppedBy,
    wasAtLimit: batches === resumedAt,
  };
}

/** What refitting does in place of `trainNetwork`: it takes the network of the starting model as it is. */
export async function keepNetwork(run: Run, { out }: Stage, start: Model, trainer: Trainer): Promise<TrainedNetwork> {
  const valuesOf = valuesIn(start);
  const weights = new Map<string, Float32Array>();
  for (const { name } of trainer.parameters) {
    const own = valuesOf(name);
    if (!own) throw new UsageError("BAD_SETTING", `The model of \`init\` lacks ${name}, and refit trains no network.`);
    weights.set(name, own.values);
  }
  await run.host.writeFile(logPath(out), []);
  run.data = { ...run.data, dev: await prepare(trainer, run.data.dev, run.signal) };
  return {
    weights,
    bestBatch: start.provenance.batches,
    batches: 0,
    seconds: 0,
    stoppedBy: "batches",
    wasAtLimit: false,
  };
}

/** Scores and calibrates the weights as they will be after they have been stored. */
export async function measureNetwork(
  { dev, otherDev }: TrainingData,
  { model, training }: Settings,
  trainer: Trainer,
  weights: TrainedNetwork["weights"],
): Promise<Pick<TrainingResult, "dev" | "otherDev"> & { calibrations: Calibration[] }> {
  for (const parameter of trainer.parameters)
    startFrom(parameter, asStored(weights.get(parameter.name) as Float32Array, parameter.value.rows, training.storage));
  // Each order finds its own trees, and with a separate pruner even has its own network, so each is calibrated apart.
  const byOrder = [];
  for (const order of ([1, 2] as const).slice(0, model.order))
    byOrder.push(await trainer.predict(dev, { order, confidence: true, finished: true }));
  const others: Record<string, DevScores> = {};
  for (const { name, examples } of training.refit ? [] : otherDev)
    others[name] = scoreDev(examples, await trainer.predict(examples));
  return {
    calibrations: byOrder.map((predictions) => fitCalibration(dev, predictions)),
    dev: scoreDev(dev, byOrder[model.order - 1]),
    ...(Object.keys(others).length > 0 && { otherDev: others }),
  };
}
