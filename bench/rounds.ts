// Timing on a machine whose speed drifts. The sides take turns in short rounds, and are compared round by round.

/** Does one round's work, and returns its speed in words a second. */
export type Side = (round: number) => Promise<number>;

export function median(numbers: readonly number[]): number {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function wordsPerSecond(words: number, work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (1000 * words) / (performance.now() - start);
}

/** Each side's speed in rounds 1 and up. Round 0 warms it up, and the order of the sides alternates. */
export async function takeTurns(sides: Record<string, Side>, rounds: number): Promise<Record<string, number[]>> {
  const names = Object.keys(sides);
  const speeds = Object.fromEntries(names.map((name): [string, number[]] => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const name of round % 2 === 0 ? names : names.toReversed()) {
      const speed = await sides[name](round);
      if (round > 0) speeds[name].push(speed);
    }
  }
  return speeds;
}

/** The median of the rounds' ratios, with their range. */
export function ratio(above: readonly number[], below: readonly number[]): string {
  const ratios = above.map((speed, round) => speed / below[round]);
  return `${median(ratios).toFixed(2)} (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`;
}
