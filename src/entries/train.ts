import { withLargeStart } from "../node/languages/large-start.ts";
import { nodeTrainingHost } from "../node/training-host.ts";
import { readStart } from "../train/adapt/start.ts";
import type { TrainingControls, TrainingResult } from "../train/network.ts";
import { resolveSettings, type TrainingOptions, type TreebankOptions } from "../train/options.ts";
import { train as run } from "../train/train.ts";

export type { DownloadProgress } from "../pipeline/host.ts";
export type { TrainingProgress } from "../train/run/loop.ts";
export type { TrainingControls, TrainingOptions, TrainingResult, TreebankOptions };

/** Trains a model and writes it to `options.out`. The options mirror the flags of `rootward train`. */
export async function train(options: TrainingOptions, controls?: TrainingControls): Promise<TrainingResult> {
  return run(nodeTrainingHost, withLargeStart(options), controls);
}

/** Every setting that `train` would use with these options, in the shape that a `config` file takes. */
export async function trainingSettings(given: Partial<TrainingOptions>): Promise<Record<string, unknown>> {
  const options = withLargeStart(given);
  const start = await readStart(nodeTrainingHost, options.init);
  const { model, training } = await resolveSettings(nodeTrainingHost, options, start);
  return { ...model, ...training };
}
