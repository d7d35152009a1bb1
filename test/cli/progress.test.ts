import { expect, onTestFinished, test, vi } from "vitest";
import { createProgressDisplay } from "../../src/cli/progress.ts";

test("off a terminal, training that is not evaluated still prints a line a minute", () => {
  vi.useFakeTimers();
  const print = vi.spyOn(process.stderr, "write").mockImplementation(() => true);
  onTestFinished(() => vi.useRealTimers().restoreAllMocks());
  const display = createProgressDisplay();
  for (let batches = 1; batches <= 7; batches++) {
    vi.advanceTimersByTime(20_000);
    display.update({ stage: "parser", batches, done: 0, wordsPerSecond: 1, secondsLeft: 1, evaluated: false });
  }
  expect(print.mock.calls.map(([line]) => /batch \d+/.exec(line)[0])).toEqual(["batch 3", "batch 6"]);
});
