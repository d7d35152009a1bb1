import type { TrainingSettings } from "../settings.ts";

/** How far a run has come, or may go. A limit may be infinite. */
export type Extent = Record<"batches" | "epochs" | "minutes", number>;

/** With no limit given, the run's length follows the treebank's size: more data wants more steps, but fewer epochs. */
export function budgetOf(
  { maxBatches, maxEpochs, maxMinutes, length, batch }: TrainingSettings,
  trainingWords: number,
): Extent {
  const wordsToSee = length * 2_000_000 * (trainingWords / 20_000) ** 0.6;
  const fitted = Math.max(500, Math.round(wordsToSee / batch.words / 100) * 100);
  return {
    batches: maxBatches ?? (maxEpochs === null && maxMinutes === null ? fitted : Infinity),
    epochs: maxEpochs ?? Infinity,
    minutes: maxMinutes ?? Infinity,
  };
}

/** The limit that the run is nearest to, and how much of it is spent: 1 or more when the run is over. */
export function nearestLimit(budget: Extent, used: Extent): { limit: keyof Extent; spent: number } {
  return (["batches", "epochs", "minutes"] as const)
    .map((limit) => ({ limit, spent: used[limit] / budget[limit] }))
    .reduce((nearest, other) => (other.spent > nearest.spent ? other : nearest));
}

/** The rate for the batch after `batches`: a linear warm-up, and then what the schedule says. */
export function learningRate(
  { optimizer, schedule, warmupBatches, decayShare }: TrainingSettings,
  { batches, epoch }: { batches: number; epoch: number },
  spent: number,
): number {
  const rising = (batches + 1) / (warmupBatches + 1);
  const falling = { constant: 1, linear: (1 - spent) / decayShare, harmonic: 1 / epoch }[schedule];
  return optimizer.rate * Math.min(1, rising, falling);
}
