import { setImmediate as turn } from "node:timers/promises";
import { expect, test } from "vitest";
import { mapInOrder } from "../../src/io/streams.ts";

const never = () => new Promise(() => {});

test("results keep the source's order, flow while it is silent, and end at an abort", async () => {
  async function* source() {
    yield* [3, 0, 1];
    await never();
  }
  async function slowly(turns) {
    for (let left = turns; left > 0; left--) await turn();
    return turns;
  }
  const stop = new AbortController();
  const results = mapInOrder(source(), slowly, 4, stop.signal)[Symbol.asyncIterator]();
  for (const value of [3, 0, 1]) expect(await results.next()).toEqual({ done: false, value });
  const waiting = results.next();
  stop.abort(new Error("enough"));
  await expect(waiting).rejects.toThrow("enough");
});

test("a fault of the source waits behind the results before it", async () => {
  async function* source() {
    yield 1;
    throw new Error("broken");
  }
  const results = mapInOrder(source(), (item) => turn(item), 4)[Symbol.asyncIterator]();
  expect((await results.next()).value).toBe(1);
  await expect(results.next()).rejects.toThrow("broken");
});

test("a reader that stands still holds the source back", async () => {
  let taken = 0;
  async function* source() {
    while (taken < 1000) yield taken++;
  }
  await mapInOrder(source(), async (item) => item, 4)
    [Symbol.asyncIterator]()
    .next();
  await turn();
  expect(taken).toBeLessThanOrEqual(6);
});
