import { appendFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { corpusStatus, submitCorpus } from "../../src/entries/corpus.ts";
import { scratch } from "../node/scratch.ts";

test("the library parses a corpus, and its status names a dangling link and an input that was edited since", async () => {
  const path = scratch();
  mkdirSync(path("in"));
  symlinkSync(path("nowhere"), path("in/a.txt"));
  writeFileSync(path("in/b.txt"), "We sail.");
  const [events, out] = [[], path("out")];
  const submit = () =>
    submitCorpus([path("in")], { out, model: "en", threads: 1 }, { onShard: (event) => events.push(event) });
  const status = async () => (await corpusStatus({ out })).corpora[0];

  expect(await submit()).toEqual({ queued: 0, failed: 1 });
  expect(events.map(({ shard, fault }) => [shard, fault?.code])).toEqual([
    [undefined, "FILE_UNREADABLE"],
    [0, undefined],
  ]);
  expect(await status()).toMatchObject({
    words: 3,
    warnings: [expect.stringContaining("a.txt: it is a link to a file that does not exist")],
  });

  appendFileSync(path("in/b.txt"), " We row.");
  expect((await status()).warnings[1]).toMatch(/b\.txt was touched or changed/);
  await submit();
  expect(await status()).toMatchObject({ words: 6, warnings: [expect.any(String)] });
});

test.each([{ shardBytes: 0 }, { part: { index: 3, count: 2 } }, { protect: [/a/] }, { rangs: true }])(
  "%o is refused",
  async (options) => {
    const path = scratch({ "a.txt": "We sail." });
    await expect(submitCorpus([path("a.txt")], { out: path("out"), ...options })).rejects.toMatchObject({
      code: "BAD_OPTION",
    });
  },
);

test.each(["an abort", "an error in onShard"])("after %s, the shards in hand end and no more begin", async (cause) => {
  const path = scratch({ "in.txt": "We sail home.\n\n".repeat(40) });
  const [out, stop, reason] = [path("out"), new AbortController(), new Error("Enough.")];
  const faults = [];
  function onShard({ fault }) {
    if (faults.push(fault) > 1) return;
    if (cause !== "an abort") throw reason;
    stop.abort(reason);
  }
  const options = { out, model: "en", threads: 2, shardBytes: 30 };
  await expect(submitCorpus([path("in.txt")], options, { onShard, signal: stop.signal })).rejects.toBe(reason);
  expect(faults).toEqual([null, null]);
  expect((await corpusStatus({ out })).corpora[0].shards).toMatchObject({ done: 2, failed: 0 });

  await submitCorpus([path("in.txt")], options);
  expect((await corpusStatus({ out })).corpora[0].words).toBe(160);
});

test.each([{}, "parsed", { folder: "parsed" }])("the status of %j is refused, not empty", (options) =>
  expect(corpusStatus(options)).rejects.toMatchObject({ code: "BAD_OPTION" }),
);

test("a signal among the options is refused before anything is written", async () => {
  const path = scratch({ "a.txt": "One." });
  const options = { out: path("out"), signal: new AbortController().signal };
  await expect(submitCorpus([path("a.txt")], options)).rejects.toThrow("give it in the third argument");
  expect(existsSync(path("out"))).toBe(false);
});
