import type { Example } from "../models/network.ts";
import { elementsOf } from "../nn/matrix.ts";
import { batchesOfEpoch } from "./batching.ts";
import { totalWords } from "./data.ts";
import { type DevScores, fitCalibration, isBetter, scoreDev } from "./dev-scores.ts";
import type { LogEntry, RunState } from "./run-state.ts";
import { budgetOf, learningRate, shareSpent } from "./schedule.ts";
import type { TrainingSettings } from "./settings.ts";
import type { Trainer } from "./trainer.ts";

export interface TrainingProgress {
  /** A model that needs a separate pruner trains that first. */
  stage: "pruner" | "parser";
  batches: number;
  epoch: number;
  /** The share of the stage that is done, from 0 to 1, unless it stops early. */
  done: number;
  secondsLeft: number;
  wordsPerSecond: number;
  /** The latest and the best dev scores, once there are any. */
  dev: DevScores | null;
  best: DevScores | null;
  /** Whether `dev` was measured just now. */
  evaluated: boolean;
}

export interface Loop {
  trainer: Trainer;
  settings: TrainingSettings;
  train: readonly Example[];
  dev: readonly Example[];
  /** Both are brought up to date as the run goes. */
  state: RunState;
  best: ReadonlyMap<string, Float32Array>;
  saveCheckpoint(): Promise<void>;
  log(entry: LogEntry): Promise<void>;
  report(progress: Omit<TrainingProgress, "stage">): void;
  signal?: AbortSignal;
}

/** Trains until the budget is spent or the dev score stops rising. An abort saves a checkpoint, then throws. */
export async function runLoop(loop: Loop): Promise<"batches" | "minutes" | "patience"> {
  const { trainer, settings, state, signal } = loop;
  const budget = budgetOf(settings, totalWords(loop.train));
  const spent = (): number => shareSpent(budget, state.batches, state.seconds);
  const isStale = (): boolean =>
    state.log.filter(({ batch }) => batch > (state.best?.batch ?? 0)).length >= settings.patience;
  const began = performance.now() / 1000 - state.seconds;
  const clock = (): number => performance.now() / 1000 - began;
  let epoch = batchesOfEpoch(loop.train, settings, state.epoch);
  let savedAt = state.seconds;
  let rate = 0;

  while (spent() < 1 && !isStale()) {
    if (signal?.aborted) {
      if (state.batches > 0) await loop.saveCheckpoint();
      signal.throwIfAborted();
    }
    if (state.batchesInEpoch >= epoch.length) {
      epoch = batchesOfEpoch(loop.train, settings, ++state.epoch);
      state.batchesInEpoch = 0;
    }
    const batch = epoch[state.batchesInEpoch++];
    const before = clock();
    rate = learningRate(settings, state.batches, spent());
    const recent = state.sinceEvaluation;
    recent.loss += await trainer.step(batch, ++state.batches, rate);
    recent.words += totalWords(batch);
    recent.seconds += clock() - before;

    state.seconds = clock();
    const evaluated = state.batches % settings.evaluateEvery === 0 || spent() >= 1;
    if (evaluated) await evaluate(loop, rate);
    const done = Math.min(1, spent());
    loop.report({
      batches: state.batches,
      epoch: state.epoch,
      done,
      secondsLeft: (clock() * (1 - done)) / done,
      wordsPerSecond: recent.words / recent.seconds,
      dev: state.log.at(-1)?.dev ?? null,
      best: state.best?.dev ?? null,
      evaluated,
    });
    if (done < 1 && state.seconds - savedAt >= 60 * settings.checkpointMinutes) {
      await loop.saveCheckpoint();
      savedAt = clock();
    }
    // One thread never waits for anything, so signals and timers would otherwise not get a turn.
    await new Promise(setImmediate);
  }
  // A run resumed with a smaller budget can be over before its latest weights were ever scored.
  if (state.log.at(-1)?.batch !== state.batches) await evaluate(loop, rate);
  return spent() < 1 ? "patience" : state.batches >= budget.batches ? "batches" : "minutes";
}

async function evaluate({ trainer, dev, state, best, log }: Loop, rate: number): Promise<void> {
  const predictions = await trainer.predict(dev);
  const scores = scoreDev(dev, predictions);
  if (!state.best || isBetter(scores, state.best.dev)) {
    state.best = { batch: state.batches, dev: scores, calibration: fitCalibration(dev, predictions) };
    for (const { name, average } of trainer.parameters) best.get(name)?.set(elementsOf(average));
  }
  const { loss, words, seconds } = state.sinceEvaluation;
  const entry: LogEntry = {
    batch: state.batches,
    epoch: state.epoch,
    seconds: Math.round(state.seconds * 10) / 10,
    wordsPerSecond: Math.round(words / seconds),
    rate: Number(rate.toPrecision(4)),
    loss: Number((loss / words).toPrecision(4)),
    dev: scores,
  };
  state.sinceEvaluation = { loss: 0, words: 0, seconds: 0 };
  state.log.push(entry);
  await log(entry);
}
