// Work that must come to an end: by a budget, or because the caller says so.
import { expect, test } from "vitest";
import { collect, english } from "../english.ts";

test("a second-order search that runs out of steps gives a tree without a certificate", () => {
  const numbers = Array.from({ length: 30 }, (_, index) => String((index * 943) % 997));
  const parse = (set) => english.annotate([numbers], { order: 2, set: { rules: false, ...set } })[0];
  const [cut, whole] = [parse({ "ad3.maxSteps": 0 }), parse({})];
  expect([cut.certified, whole.certified]).toEqual([false, true]);
  expect(cut.words.filter(({ head }) => head === 0)).toHaveLength(1);
});

test("an abort ends a stream whose source is silent", async () => {
  const stop = new AbortController();
  async function* source() {
    stop.abort();
    yield await new Promise(() => {});
  }
  const stream = english.parseStream(source(), { signal: stop.signal });
  await expect(collect(stream)).rejects.toMatchObject({ name: "AbortError" });
});
