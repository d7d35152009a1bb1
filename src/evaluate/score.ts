/** Precision, recall and F1 in percent, with the counts behind them. A share of nothing is 0. */
export interface Score {
  precision: number;
  recall: number;
  f1: number;
  correct: number;
  /** How many items the gold data has. */
  gold: number;
  /** How many items the system proposed. */
  system: number;
}

/** `correct` out of `total` gold items. */
export interface Share {
  /** The percentage is null if `total` is 0. */
  percent: number | null;
  correct: number;
  total: number;
}

/** Dividing first gives the official scorer's value to the last bit. */
export const percent = (part: number, whole: number): number => (whole === 0 ? 0 : 100 * (part / whole));

export function scoreOf(correct: number, gold: number, system: number): Score {
  return {
    precision: percent(correct, system),
    recall: percent(correct, gold),
    f1: percent(2 * correct, gold + system),
    correct,
    gold,
    system,
  };
}

export function shareOf<Item>(items: readonly Item[], isCorrect: (item: Item) => boolean): Share {
  const correct = countWhere(items, isCorrect);
  return { percent: items.length === 0 ? null : percent(correct, items.length), correct, total: items.length };
}

export function countWhere<Item>(items: readonly Item[], matches: (item: Item) => boolean): number {
  let total = 0;
  for (const item of items) if (matches(item)) total++;
  return total;
}
