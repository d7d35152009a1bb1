import { expect, test } from "vitest";
import { runJobs } from "../../src/server/jobs.ts";
import { english } from "../english.ts";

test("a long job stops at the end of the slice in which its client left", async () => {
  const abandoned = new Int32Array(new SharedArrayBuffer(4));
  let slices = 0;
  function annotate(sentences, options) {
    slices++;
    abandoned[0] = 1;
    return english.annotate(sentences, options);
  }
  const job = { model: "english", input: Array(4000).fill(["We", "sail", "."]), options: {}, abandoned };
  const [outcome] = await runJobs([job], new Map([["english", { annotate }]]));
  expect([outcome.fault.code, slices]).toEqual(["ABANDONED", 1]);
});
