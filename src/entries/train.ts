import { nodeTrainingHost } from "../node/training-host.ts";
import type { TrainingOptions } from "../train/options.ts";
import type { TrainingControls, TrainingResult } from "../train/run/stage.ts";
import { train as run } from "../train/train.ts";

export type { DownloadProgress } from "../pipeline/host.ts";
export type { TrainingProgress } from "../train/run/loop.ts";
export type { TrainingControls, TrainingOptions, TrainingResult };

/** Trains a model and writes it to `options.out`. The options mirror the flags of `rootward train`. */
export function train(options: TrainingOptions, controls?: TrainingControls): Promise<TrainingResult> {
  return run(nodeTrainingHost, options, controls);
}
