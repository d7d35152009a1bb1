import { expect, onTestFinished, test } from "vitest";
import { nodeHost } from "../../src/node/host.ts";
import { createModelLoader } from "../../src/node/languages/load.ts";
import { predictOptionsFor, resolveOptions } from "../../src/pipeline/parse-options.ts";
import { runJob } from "../../src/pipeline/run-job.ts";
import { componentsHere, shareWork, startThreads } from "../../src/pipeline/threads.ts";

const { main: model } = await createModelLoader()("en");
const unknown = [null, null, null];
const job = {
  paragraphs: [],
  examples: [
    { forms: ["Gulls", "dive", "."], upos: unknown, xpos: unknown, feats: unknown, heads: unknown, deprels: unknown },
  ],
  options: { patterns: [], ranges: false, predict: predictOptionsFor(resolveOptions({}), model.settings) },
};
const parsed = runJob(componentsHere(model), job);
const nextTurn = () => new Promise(setImmediate);

/** A host whose workers answer only when the test says so. */
function mockHost() {
  const mock = { tasks: [], count: 0, lend: null };
  const run = (_name, input) => new Promise((resolve, reject) => mock.tasks.push({ input, resolve, reject }));
  async function startWorkers(_setup, count, { lend }) {
    Object.assign(mock, { count, lend });
    return { run, async close() {} };
  }
  return [{ ...nodeHost, startWorkers }, mock];
}

test("a thread that shares the work does each job until a worker has started, and those that find no room", async () => {
  const [host, mock] = mockHost();
  const threads = shareWork(host, 2);
  expect(await threads.run(model, job)).toEqual(parsed);
  await nextTurn();
  expect([mock.count, mock.tasks.length]).toEqual([1, 1]);
  mock.tasks.pop().resolve();
  await nextTurn();
  const results = [1, 2, 3, 4].map(() => threads.run(model, job));
  await nextTurn();
  for (const { resolve } of mock.tasks) resolve("from the worker");
  expect(await Promise.all(results)).toEqual([...Array(3).fill("from the worker"), parsed]);
});

test("it does all the jobs if the workers cannot start", async () => {
  const [host, mock] = mockHost();
  const threads = shareWork(host, 3);
  await threads.run(model, job);
  await nextTurn();
  mock.tasks.pop().reject(new Error("No start."));
  await nextTurn();
  expect([await threads.run(model, job), mock.tasks]).toEqual([parsed, []]);
});

test("threads hold a model only while one of its jobs is out", async () => {
  const [host, mock] = mockHost();
  const result = startThreads(host, 1).run(model, job);
  await nextTurn();
  const [{ input, resolve }] = mock.tasks;
  expect(mock.lend(input.loan).shared).toBe(model.shared);
  resolve();
  await result;
  expect(mock.lend(input.loan)).toBeUndefined();
});

test("a worker that has several jobs at once gives each the calling thread's result", async () => {
  const threads = startThreads(nodeHost, 1, { tasksPerThread: 3 });
  onTestFinished(threads.close);
  expect(await Promise.all([1, 2, 3, 4].map(() => threads.run(model, job)))).toEqual(Array(4).fill(parsed));
});
