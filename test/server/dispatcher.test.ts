import { setImmediate as turn } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { createModelLoader } from "../../src/node/parsing.ts";
import { runJob, wordsInJob } from "../../src/pipeline/run-job.ts";
import { componentsHere } from "../../src/pipeline/threads.ts";
import { answer } from "../../src/server/answers.ts";
import { createDispatcher } from "../../src/server/dispatcher.ts";
import { english } from "../english.ts";

const jobOf = (name, length = 50) => ({ paragraphs: [{ name, text: "a".repeat(length) }], examples: [], options: {} });
const LONG = 100_000;

/** A dispatcher whose jobs end only when the test says so. Each paragraph's result is its name. */
function heldDispatcher(count) {
  const started = [];
  const run = (_model, { paragraphs }) =>
    new Promise((resolve, reject) => {
      const names = paragraphs.map(({ name }) => name);
      started.push({ names: names.join(), end: () => resolve({ ofParagraphs: names, ofExamples: [] }), reject });
    });
  const dispatcher = createDispatcher({ count, run });
  const send = (name, length?, signal?, model = "toy") => dispatcher.run(model, jobOf(name, length), signal);
  return { started, send, names: () => started.map(({ names }) => names) };
}

test("a short job that turns out slow frees the spare thread, and no more", () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { send, names } = heldDispatcher(1);
  for (const name of ["slow", "next"]) send(name);
  expect(names()).toEqual(["slow"]);
  vi.runAllTimers();
  send("third");
  vi.runAllTimers();
  expect(names()).toEqual(["slow", "next"]);
});

test("sentences without words count towards a job's size", () => {
  expect(wordsInJob({ paragraphs: [], examples: Array(100_000).fill({ forms: [] }) })).toBe(100_000);
});

test("short jobs do not wait for long ones, and those of one model that waited go out together", async () => {
  const { started, send, names } = heldDispatcher(2);
  for (const name of ["long1", "long2", "long3"]) void send(name, LONG);
  const [, b, , c] = [send("a"), send("b"), send("other", 50, undefined, "another model"), send("c")];
  expect(names()).toEqual(["long1", "long2", "a"]);
  started[2].end();
  await turn();
  expect(names()).toEqual(["long1", "long2", "a", "b,c"]);
  started[3].end();
  expect([(await b).ofParagraphs, (await c).ofParagraphs]).toEqual([["b"], ["c"]]);
});

test("one job's fault does not fail those that went out with it", async () => {
  const { started, send } = heldDispatcher(1);
  const results = Promise.allSettled([send("a"), send("bad"), send("good")]);
  for (const [place, isSound] of [true, false, false, true].entries()) {
    if (isSound) started[place].end();
    else started[place].reject(new Error("bad"));
    await turn();
  }
  expect((await results).map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
});

test("a long job is not starved by short ones, and one whose client left never starts", async () => {
  const { started, send, names } = heldDispatcher(1);
  const leaving = new AbortController();
  const [, left] = [send("a"), send("gone", 50, leaving.signal), send("b"), send("long", LONG)];
  leaving.abort(new Error("The client left."));
  await expect(left).rejects.toThrow("The client left.");
  started[0].end();
  await turn();
  expect(names()).toEqual(["a", "long", "b"]);
});

const models = await createModelLoader()("en");
const threadsHere = (onJob = () => {}) => ({
  count: 1,
  async run(model, job) {
    onJob();
    return runJob(componentsHere(model), job);
  },
});

test("a long request stops at the end of the job in which its client left", async () => {
  const leaving = new AbortController();
  let jobs = 0;
  const threads = threadsHere(() => leaving.abort(new Error(`Left in job ${++jobs}.`)));
  const request = { input: Array(4000).fill(["We", "sail", "."]), options: {} };
  await expect(answer(request, models, threads, leaving.signal)).rejects.toThrow("Left in job 1.");
  await turn();
  expect(jobs).toBe(1);
});

test("a text of several jobs gets the sentences that parse gives it", async () => {
  const input = `${"The ferry leaves at noon. It isn't late.\n\n".repeat(400)}The end`;
  const { json } = await answer({ input, options: {} }, models, threadsHere(), new AbortController().signal);
  expect(JSON.parse(json)).toEqual(english.parse(input).sentences);
});
