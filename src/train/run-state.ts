import { z } from "zod";
import { calibrationSchema } from "../pipeline/model-file.ts";

const devScores = z.object({ UAS: z.number(), LAS: z.number() }).catchall(z.number());

/** One evaluation, and one line of the log. */
const evaluation = z.object({
  batch: z.int(),
  epoch: z.int(),
  seconds: z.number(),
  wordsPerSecond: z.number(),
  rate: z.number(),
  /** For each word, since the evaluation before. */
  loss: z.number(),
  dev: devScores,
});
export type LogEntry = z.infer<typeof evaluation>;

/** Where a run stands, apart from its tensors. Random numbers need no saving: the seed and these counts decide them. */
export const runState = z.object({
  batches: z.int().default(0),
  epoch: z.int().default(1),
  batchesInEpoch: z.int().default(0),
  seconds: z.number().default(0),
  sinceEvaluation: z
    .object({ loss: z.number(), words: z.number(), seconds: z.number() })
    .default({ loss: 0, words: 0, seconds: 0 }),
  log: z.array(evaluation).default([]),
  best: z.object({ batch: z.int(), dev: devScores, calibration: calibrationSchema }).nullable().default(null),
});
export type RunState = z.infer<typeof runState>;
