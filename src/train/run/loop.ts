import { totalWords } from "../../models/batches.ts";
import type { Example } from "../../models/network.ts";
import type { SubwordSplitter } from "../../models/transformer/subwords.ts";
import { elementsOf } from "../../nn/matrix.ts";
import { augmented } from "../data/augmentation.ts";
import { batchesOfEpoch } from "../data/batching.ts";
import { mixed } from "../data/curriculum.ts";
import { isAnnotated } from "../data/examples.ts";
import type { SilverPortions } from "../data/silver.ts";
import { tempered } from "../data/treebanks.ts";
import { budgetOf, learningRate, nearestLimit } from "../optimize/schedule.ts";
import type { Trainer } from "../optimize/trainer.ts";
import type { TrainingSettings } from "../settings.ts";
import { type DevScores, isBetter, scoreDev } from "./dev-scores.ts";
import { keepOrRollBack, unfinishedSubnetworks } from "./rollback.ts";
import { type LogEntry, progressOf, type RunState } from "./state.ts";

export interface TrainingProgress {
  /**
   * A teacher's labelling comes first, and has no batches or scores. A separate pruner comes before the parser. The
   * segmenter comes last, and reports no progress.
   */
  stage: "labelling" | "pruner" | "parser";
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
  silver: readonly Example[];
  portions: SilverPortions;
  dev: readonly Example[];
  subwordsOf?: SubwordSplitter;
  /** The loop keeps the state and the best weights up to date. */
  state: RunState;
  best: ReadonlyMap<string, Float32Array>;
  saveCheckpoint(): Promise<void>;
  log(entry: LogEntry): Promise<void>;
  report(progress: Omit<TrainingProgress, "stage">): void;
  signal?: AbortSignal;
}

/** Trains until the budget is spent or the dev score stops rising. An abort saves a checkpoint, then throws. */
export async function runLoop(loop: Loop): Promise<"batches" | "epochs" | "minutes" | "patience"> {
  const { trainer, settings, state, portions, signal } = loop;
  const annotated = loop.train.filter(isAnnotated);
  const budget = budgetOf(settings, totalWords(annotated) + portions.words);
  const isStale = (): boolean =>
    unfinishedSubnetworks(trainer, state).length === 0 ||
    (loop.silver.length === 0 &&
      state.log.filter(({ batch }) => batch > (state.best?.batch ?? 0)).length >= settings.patience);
  const began = performance.now() / 1000 - state.seconds;
  const clock = (): number => performance.now() / 1000 - began;
  const goldOf = (epoch: number): readonly Example[] => tempered(annotated, settings.treebanks.temperature, epoch);
  async function nextEpoch(): Promise<Example[][]> {
    const gold = goldOf(state.epoch);
    if (state.isClosing) return batchesOfEpoch(gold, settings, state.epoch);
    const portion = (state.epoch - 1) % portions.count;
    const silver = portion > 0 ? await portions.read(portion) : loop.silver;
    return batchesOfEpoch(mixed(gold, silver, settings), settings, state.epoch);
  }
  let epoch = await nextEpoch();
  // With silver data, epochs change their length, so a limit on them is counted in batches.
  if (loop.silver.length > 0) {
    const perPortion = batchesOfEpoch(mixed(goldOf(1), loop.silver, settings), settings, 1).length;
    budget.batches = Math.min(budget.batches, budget.epochs * perPortion * portions.count);
    budget.epochs = Infinity;
  }
  let savedAt = state.seconds;
  let rate = 0;

  function nearest(): ReturnType<typeof nearestLimit> {
    const epochs = state.epoch - 1 + state.batchesInEpoch / epoch.length;
    return nearestLimit(budget, { batches: state.batches, epochs, minutes: state.seconds / 60 });
  }
  const spent = (): number => nearest().spent;
  // The time left follows the pace since this start, because a resumed run may have other threads or another machine.
  const start = { seconds: state.seconds, done: spent() };

  while (spent() < 1 && !isStale()) {
    if (signal?.aborted) {
      if (state.batches > 0) await loop.saveCheckpoint();
      signal.throwIfAborted();
    }
    const isClosing = loop.silver.length > 0 && spent() >= 1 - settings.silver.closingShare;
    if (state.batchesInEpoch >= epoch.length || isClosing !== state.isClosing) {
      Object.assign(state, { isClosing, epoch: state.epoch + 1, batchesInEpoch: 0 });
      // One portion of the silver data is let go before the next is read.
      epoch.length = 0;
      epoch = await nextEpoch();
    }
    const batch = augmented(epoch[state.batchesInEpoch++], settings, state.batches, loop.subwordsOf);
    const before = clock();
    rate = learningRate(settings, state, spent());
    const subnetworks = unfinishedSubnetworks(trainer, state);
    const losses = await trainer.step({ batch, number: ++state.batches, rate, subnetworks });
    for (const [index, own] of subnetworks.entries()) progressOf(state, own).recentLoss += losses[index];
    const recent = state.sinceEvaluation;
    recent.words += totalWords(batch);
    recent.seconds += clock() - before;

    state.seconds = clock();
    const { evaluateEvery: every } = settings;
    const evaluated =
      (every === null ? state.batchesInEpoch === epoch.length : state.batches % every === 0) || spent() >= 1;
    if (evaluated) await evaluate(loop, rate);
    const done = Math.min(1, spent());
    loop.report({
      batches: state.batches,
      epoch: state.epoch,
      done,
      secondsLeft: ((clock() - start.seconds) * (1 - done)) / (done - start.done),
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
  return spent() < 1 ? "patience" : nearest().limit;
}

async function evaluate({ trainer, settings, dev, state, best, log }: Loop, rate: number): Promise<void> {
  const parts = settings.rollback ? await keepOrRollBack(trainer, dev, state, best) : undefined;
  const gained = parts && Object.values(parts).some(({ outcome }) => outcome === "kept");
  const scores = scoreDev(dev, await trainer.predict(dev));
  if (!state.best || (gained ?? isBetter(scores, state.best.dev))) {
    state.best = { batch: state.batches, dev: scores };
    for (const { name, average } of trainer.parameters) best.get(name)?.set(elementsOf(average));
  }
  const { words, seconds } = state.sinceEvaluation;
  const loss = Object.values(state.parts).reduce((total, { recentLoss }) => total + recentLoss, 0);
  const entry: LogEntry = {
    batch: state.batches,
    epoch: state.epoch,
    seconds: Math.round(state.seconds * 10) / 10,
    wordsPerSecond: Math.round(words / seconds),
    rate: Number(rate.toPrecision(4)),
    loss: Number((loss / words).toPrecision(4)),
    dev: scores,
    parts,
  };
  state.sinceEvaluation = { words: 0, seconds: 0 };
  for (const part of Object.values(state.parts)) part.recentLoss = 0;
  state.log.push(entry);
  await log(entry);
}
