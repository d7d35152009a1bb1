import type { TrainingSettings } from "./settings.ts";

/** When a run ends. One of the two may be infinite. */
export interface Budget {
  batches: number;
  seconds: number;
}

/** With no limit given, the run's length follows the treebank's size: more data wants more steps, but fewer epochs. */
export function budgetOf({ maxBatches, maxMinutes, batch }: TrainingSettings, trainingWords: number): Budget {
  const wordsToSee = 2_000_000 * (trainingWords / 20_000) ** 0.7;
  const fitted = maxMinutes === null ? Math.max(200, Math.round(wordsToSee / batch.words / 100) * 100) : Infinity;
  return { batches: maxBatches ?? fitted, seconds: (maxMinutes ?? Infinity) * 60 };
}

/** How much of the budget is spent: 1 or more when it is over. */
export const shareSpent = (budget: Budget, batches: number, seconds: number): number =>
  Math.max(batches / budget.batches, seconds / budget.seconds);

/** The rate for the batch after `batches`: a linear warm-up, a plateau and, for `linear`, a fall to zero at the end. */
export function learningRate(settings: TrainingSettings, batches: number, spent: number): number {
  const { optimizer, schedule, warmupBatches, decayShare } = settings;
  const rising = (batches + 1) / (warmupBatches + 1);
  const falling = schedule === "linear" ? (1 - spent) / decayShare : 1;
  return optimizer.rate * Math.min(1, rising, falling);
}
