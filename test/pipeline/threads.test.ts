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
  options: { patterns: [], ranges: false, predict: predictOptionsFor(resolveOptions({}), model) },
};
const parsed = runJob(componentsHere(model), job);
const nextTurn = () => new Promise(setImmediate);

/** A host whose workers answer only when the test says so. */
function mockHost() {
  const mock = { tasks: [], count: 0, lend: null };
  const run = (_name, input) => new Promise((resolve) => mock.tasks.push({ input, resolve }));
  async function startWorkers(_setup, count, { lend }) {
    Object.assign(mock, { count, lend });
    return { run, async close() {} };
  }
  return [{ ...nodeHost, startWorkers }, mock];
}

test("a thread that shares the work does the jobs for which its worker has no room", async () => {
  const [host, mock] = mockHost();
  const threads = shareWork(host, 2);
  async function outcomesOf(count) {
    const results = Array.from({ length: count }, () => threads.run(model, job));
    await results.at(-1);
    for (const { resolve } of mock.tasks.splice(0)) resolve("from the worker");
    return Promise.all(results);
  }
  expect(await outcomesOf(3)).toEqual(["from the worker", parsed, parsed]);
  expect(await outcomesOf(4)).toEqual([...Array(3).fill("from the worker"), parsed]);
  expect(mock.count).toBe(1);
});

test("it drops the jobs that are waiting when it is closed", async () => {
  const threads = shareWork(mockHost()[0], 2);
  const results = Promise.allSettled([1, 2, 3].map(() => threads.run(model, job)));
  await threads.close();
  expect((await results).map(({ status }) => status)).toEqual(Array(3).fill("rejected"));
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
