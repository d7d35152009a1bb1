import { withLargeModels } from "../node/languages/large-start.ts";
import { nodeTrainingHost as host } from "../node/training-host.ts";
import { readStart, readWholeModel } from "../train/adapt/start.ts";
import type { TrainingControls, TrainingResult } from "../train/network.ts";
import { resolveSettings, type TrainingOptions, type TreebankOptions } from "../train/options.ts";
import { studentSettings, teach } from "../train/teaching/teach.ts";
import { train as run } from "../train/train.ts";

export type { DownloadProgress } from "../pipeline/host.ts";
export type { TrainingProgress } from "../train/run/loop.ts";
export type { TrainingControls, TrainingOptions, TrainingResult, TreebankOptions };

/** Trains a model and writes it to `options.out`. The options mirror the flags of `rootward train`. */
export async function train(given: TrainingOptions, controls?: TrainingControls): Promise<TrainingResult> {
  const options = withLargeModels(given);
  const teacher = options?.teacher;
  return teacher === undefined ? run(host, options, controls) : teach(host, { ...options, teacher }, controls);
}

/** Every setting that `train` would use with these options, in the shape that a `config` file takes. */
export async function trainingSettings(given: Partial<TrainingOptions>): Promise<Record<string, unknown>> {
  const options = withLargeModels(given);
  const { model, training } = await (options.teacher === undefined
    ? resolveSettings(host, options, await readStart(host, options.init))
    : studentSettings(host, options, await readWholeModel(host, options.teacher)));
  return { ...model, ...training };
}
