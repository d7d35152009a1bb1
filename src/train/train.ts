import { RootwardError, UsageError } from "../document/errors.ts";
import { count } from "../formats/messages.ts";
import { FAMILIES } from "../models/families.ts";
import { type Example, type ModelDefinition, PRUNER_SCOPE, VECTORS } from "../models/network.ts";
import { inTransformer } from "../models/transformer/definition.ts";
import type { ParameterSpec } from "../nn/parameters.ts";
import { cutIntoBatches, wordCount } from "../pipeline/batches.ts";
import type { DownloadProgress } from "../pipeline/host.ts";
import { encodeModel, type Model } from "../pipeline/model-file.ts";
import { encodeCheckpoint, restoreCheckpoint } from "./checkpoint.ts";
import { contentOf, loadData, pathsOf, type TrainingData, totalWords } from "./data.ts";
import type { DevScores } from "./dev-scores.ts";
import type { TrainingHost } from "./host.ts";
import { runLoop, type TrainingProgress } from "./loop.ts";
import { checkTrainingOptions, resolveSettings, type Settings, type TrainingOptions } from "./options.ts";
import { loadPruner } from "./pruner.ts";
import { type LogEntry, runState } from "./run-state.ts";
import { startTrainer, type Trainer } from "./trainer.ts";
import { openTransformer, type RunTransformer, withSubwords } from "./transformer.ts";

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
  stoppedBy: "batches" | "minutes" | "patience";
  /** The path of the JSON Lines log. */
  log: string;
}

/** What both stages of a run share. */
interface Run extends TrainingControls {
  host: TrainingHost;
  options: TrainingOptions;
  /** Each stage leaves its examples prepared, so that the next finds a frozen transformer's work done. */
  data: TrainingData;
  transformer: RunTransformer | null;
}

/** Preparing can take minutes, and an abort is noticed only between slices of this many words. */
const PREPARED_AT_ONCE = 3000;

/** The name of a file that goes beside the model. */
const beside = (out: string, ending: string): string => `${out.replace(/\.safetensors$/, "")}.${ending}`;
export const checkpointPath = (out: string): string => beside(out, "checkpoint.safetensors");

export async function train(
  host: TrainingHost,
  options: TrainingOptions,
  controls: TrainingControls = {},
): Promise<TrainingResult> {
  checkTrainingOptions(options);
  const settings = await resolveSettings(host, options);
  const needsPruner = FAMILIES[settings.model.family].needsPruner(settings.model);
  const ownPruner = needsPruner && !options.pruner ? beside(options.out, "pruner.safetensors") : null;
  checkFiles(host, options, ownPruner ? [options.out, ownPruner] : [options.out]);
  if (options.pruner && !needsPruner) {
    throw new UsageError("BAD_OPTION", "Only a model with --order 2 and --loss hinge takes a pruner.");
  }

  const data = await loadData(host, options, settings.training, (message) => controls.onNotice?.(message));
  const transformer = await openTransformer(host, options, settings.training, controls);
  try {
    const run = {
      ...controls,
      host,
      options,
      transformer,
      data: transformer ? await withSubwords(data, transformer) : data,
    };
    if (ownPruner && !(options.resume && host.exists(ownPruner) && !host.exists(checkpointPath(ownPruner)))) {
      await trainPruner(run, ownPruner);
    }
    const prunerPath = options.pruner ?? ownPruner;
    const pruner = prunerPath ? await loadPruner(host, prunerPath, transformer?.definition) : null;
    return await trainStage(run, "parser", settings, options.out, pruner);
  } finally {
    transformer?.close();
  }
}

/** A pruner shares a frozen transformer. One that is being fine-tuned would shift under it, so then it has none. */
async function trainPruner(run: Run, out: string): Promise<void> {
  const { fineTune, transformer, ...options } = run.options;
  const own = { ...options, order: 1, loss: "marginal", transformer: fineTune ? undefined : transformer } as const;
  const settings = await resolveSettings(run.host, own);
  await trainStage(fineTune ? { ...run, transformer: null } : run, "pruner", settings, out, null);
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

function checkFiles(host: TrainingHost, options: TrainingOptions, outputs: string[]): void {
  const inputs = [options.train, options.dev, options.vectors, options.pruner].flatMap(pathsOf);
  for (const path of inputs) host.checkReadable(path);
  if (/\.(conll[ux]?|txt|vec|gz)$/i.test(options.out) || inputs.includes(options.out)) {
    throw new UsageError(
      "BAD_OPTION",
      `${options.out} names data, not a model. Give --out a name that ends in .safetensors.`,
    );
  }
  for (const out of outputs) {
    host.checkWritable(out);
    if (options.resume || !host.exists(checkpointPath(out))) continue;
    const remedy = "Add --resume to continue it, or delete the file to start afresh.";
    throw new RootwardError("CHECKPOINT_EXISTS", `${checkpointPath(out)} holds an unfinished run. ${remedy}`);
  }
}

async function trainStage(
  run: Run,
  stage: TrainingProgress["stage"],
  settings: Settings,
  out: string,
  pruner: Model | null,
): Promise<TrainingResult> {
  const { host, options, data, transformer, signal } = run;
  const { vectors } = data;
  const definition: ModelDefinition = {
    settings: settings.model,
    vocabularies: {
      ...FAMILIES[settings.model.family].collectVocabularies(data.train, settings.model),
      ...(vectors && { [VECTORS.vocabulary]: vectors.words }),
    },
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
    const best = new Map(parameters.map(({ name, value }) => [name, new Float32Array(value.rows * value.cols)]));
    const identity = {
      settings,
      dataDigest: host.digest([...contentOf(data), JSON.stringify(definition.transformer) ?? ""]),
    };
    const [checkpoint, log] = [checkpointPath(out), beside(out, "log.jsonl")];
    let state = runState.parse({});
    if (host.exists(checkpoint)) {
      const source = await host.openModel(checkpoint);
      try {
        state = restoreCheckpoint(source, identity, { parameters, best });
      } finally {
        source.close();
      }
    }
    const size = `${count(data.train.length, "sentence")} (${count(totalWords(data.train), "word")})`;
    const start = state.batches > 0 ? `, from the checkpoint at batch ${state.batches}` : "";
    run.onNotice?.(`Training the ${stage} on ${size} with ${count(threads, "thread")}${start}.`);

    const lineOf = (entry: LogEntry): string => `${JSON.stringify(entry)}\n`;
    await host.writeFile(log, state.log.map(lineOf));
    await trainer.refresh();
    if (transformer && !options.fineTune && !data.train[0].prepared) {
      run.onNotice?.("First the transformer reads every sentence, once for the whole run.");
    }
    run.data = {
      ...data,
      train: await prepare(trainer, data.train, signal),
      dev: await prepare(trainer, data.dev, signal),
    };
    const stoppedBy = await runLoop({
      trainer,
      settings: settings.training,
      train: run.data.train,
      dev: run.data.dev,
      state,
      best,
      saveCheckpoint: () => host.writeFile(checkpoint, encodeCheckpoint(identity, state, { parameters, best })),
      log: (entry) => host.appendFile(log, lineOf(entry)),
      report: (progress) => run.onProgress?.({ stage, ...progress }),
      signal,
    });

    const { batch: bestBatch, dev, calibration } = state.best as NonNullable<typeof state.best>;
    const { licence, storage, checkpointMinutes: _checkpointMinutes, ...trainingSettings } = settings.training;
    const provenance = { data: data.names, licence, devScores: dev, batches: bestBatch, trainingSettings };
    const floats = (spec: ParameterSpec): Float32Array => best.get(spec.name) ?? given(spec);
    const tokenizer = options.fineTune ? transformer?.tokenizer : undefined;
    await host.writeFile(out, encodeModel({ definition, calibration, provenance, tokenizer, floats }, storage));
    await host.remove(checkpoint);
    return { dev, bestBatch, batches: state.batches, seconds: state.seconds, stoppedBy, log };
  } finally {
    await trainer.close();
  }
}
