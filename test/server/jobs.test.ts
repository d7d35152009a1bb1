import { expect, test } from "vitest";
import { createDispatcher } from "../../src/server/dispatcher.ts";
import { runJobs } from "../../src/server/jobs.ts";
import { english } from "../english.ts";

test("a long job stops at the end of the slice in which its client left", async () => {
  let slices = 0;
  function annotate(sentences, options) {
    slices++;
    return english.annotate(sentences, options);
  }
  const job = { model: "english", input: Array(4000).fill(["We", "sail", "."]), options: {} };
  const [outcome] = await runJobs([job], new Map([["english", { annotate }]]), () => slices > 0);
  expect([outcome.fault.code, slices]).toEqual(["ABANDONED", 1]);
});

test("a long text, which is streamed, gets the sentences that parse gives it", async () => {
  const input = `${"The ferry leaves at noon. It isn't late.\n\n".repeat(400)}The end`;
  const [{ json }] = await runJobs(
    [{ model: "english", input, options: {} }],
    new Map([["english", english]]),
    () => false,
  );
  expect(JSON.parse(json)).toEqual(english.parse(input).sentences);
});

/** A dispatcher whose tasks end only when the test says so. */
function heldDispatcher(threads) {
  const started = [];
  const run = (_task, jobs) =>
    new Promise((resolve) =>
      started.push({
        names: jobs.map(({ model }) => model).join(),
        end: () => resolve(jobs.map(() => ({ json: "" }))),
      }),
    );
  const dispatch = createDispatcher({ run }, threads);
  const send = (model, length, signal = new AbortController().signal) =>
    dispatch({ model, input: "a".repeat(length), options: {} }, signal);
  return { started, send, names: () => started.map(({ names }) => names) };
}

test("short requests do not wait for long ones, and those that waited go out together", async () => {
  const { started, send, names } = heldDispatcher(2);
  for (const name of ["long1", "long2", "long3"]) void send(name, 100_000);
  const [first] = ["a", "b", "c"].map((name) => send(name, 50));
  expect(names()).toEqual(["long1", "long2", "a"]);
  started[2].end();
  await first;
  expect(names()).toEqual(["long1", "long2", "a", "b,c"]);
});

test("a long request is not starved by short ones, and one whose client left never starts", async () => {
  const { started, send, names } = heldDispatcher(1);
  const leaving = new AbortController();
  const [first, left] = [send("a", 50), send("gone", 50, leaving.signal), send("b", 50), send("long", 100_000)];
  leaving.abort();
  expect((await left).fault.code).toBe("ABANDONED");
  started[0].end();
  await first;
  expect(names()).toEqual(["a", "long", "b"]);
});
