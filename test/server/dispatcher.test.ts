import { expect, onTestFinished, test, vi } from "vitest";
import { createDispatcher } from "../../src/server/dispatcher.ts";
import { isLong } from "../../src/server/jobs.ts";

const jobOf = (input) => ({ model: "toy", input, options: {} });

test("a short job that turns out slow frees the spare thread, and no more", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const started = [];
  const run = (_task, [job]) => new Promise(() => started.push(job.input));
  const dispatch = createDispatcher({ run }, 1);
  for (const input of ["slow", "next"]) dispatch(jobOf(input), new AbortController().signal);
  expect(started).toEqual(["slow"]);
  vi.runAllTimers();
  dispatch(jobOf("third"), new AbortController().signal);
  vi.runAllTimers();
  expect(started).toEqual(["slow", "next"]);
});

test("sentences without words count towards a job's size", () => {
  expect(isLong(jobOf(Array(100_000).fill([])))).toBe(true);
});
