import * as z from "zod";
import type { Subnetwork } from "../../models/network.ts";

const devScores = z.object({ UAS: z.number(), LAS: z.number() }).catchall(z.number());

/** What an evaluation made of one subnetwork: its own dev score and loss, and what became of its latest weights. */
const verdict = z.object({
  score: z.number().optional(),
  loss: z.number(),
  outcome: z.enum(["kept", "rolled back", "stopped"]),
});
export type Verdict = z.infer<typeof verdict>;

/** One evaluation, and one line of the log. */
const evaluation = z.object({
  batch: z.int(),
  epoch: z.int(),
  seconds: z.number(),
  wordsPerSecond: z.number(),
  rate: z.number(),
  /** This is the mean loss for a word since the previous evaluation. */
  loss: z.number(),
  dev: devScores,
  /** With rollback, each subnetwork that was still being trained has its verdict here. */
  parts: z.record(z.string(), verdict).optional(),
});
export type LogEntry = z.infer<typeof evaluation>;

/** How one subnetwork is doing. Losses are for each word, but `recentLoss` is a sum since the last evaluation. */
const subnetworkProgress = z.object({
  recentLoss: z.number().default(0),
  latest: z.object({ score: z.number(), loss: z.number() }).nullable().default(null),
  best: z.number().nullable().default(null),
  /** A subnetwork is finished, and trained no further, once its dev score has fallen while its loss rose. */
  finished: z.boolean().default(false),
});

/** Where a run stands, apart from its tensors. Random numbers need no saving: the seed and these counts decide them. */
export const runState = z.object({
  batches: z.int().default(0),
  epoch: z.int().default(1),
  batchesInEpoch: z.int().default(0),
  /** Whether a run with silver data has reached its last stretch, on gold alone. */
  isClosing: z.boolean().default(false),
  seconds: z.number().default(0),
  sinceEvaluation: z.object({ words: z.number(), seconds: z.number() }).prefault({ words: 0, seconds: 0 }),
  parts: z.record(z.string(), subnetworkProgress).prefault({}),
  log: z.array(evaluation).default([]),
  best: z.object({ batch: z.int(), dev: devScores }).nullable().default(null),
});
export type RunState = z.infer<typeof runState>;

export function progressOf({ parts }: RunState, { prefix }: Subnetwork): z.infer<typeof subnetworkProgress> {
  parts[prefix] ??= subnetworkProgress.parse({});
  return parts[prefix];
}
