import { expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { collect, english } from "../english.ts";

const LONG = "The ferry leaves at noon.\n\n".repeat(4000);

test("a stream on one thread lets the program's other work run, and so hears an abort", async () => {
  const stop = new AbortController();
  setImmediate(() => stop.abort());
  const conllu = english.parseToConllu(LONG, { threads: 1, signal: stop.signal });
  await expect(collect(conllu)).rejects.toMatchObject({ name: "AbortError" });
});

test("no sentence comes after an abort", async () => {
  const stop = new AbortController();
  const sentences = english.parseStream("One boat. Two boats.", { signal: stop.signal })[Symbol.asyncIterator]();
  await sentences.next();
  stop.abort();
  await expect(sentences.next()).rejects.toMatchObject({ name: "AbortError" });
});

test("a bad sentence ends a stream after those above it, once its source has closed", async () => {
  const events = [];
  async function* source() {
    try {
      yield* [["Fine"], Array(1600).fill("a"), ["Unread"]];
    } finally {
      await new Promise((resolve) => setTimeout(resolve, 20));
      events.push("closed");
    }
  }
  async function read() {
    for await (const { words } of english.parseStream(source(), { threads: 1 })) events.push(words[0].form);
  }
  await expect(read()).rejects.toMatchObject({ code: "SENTENCE_TOO_LONG" });
  expect(events.toSorted()).toEqual(["Fine", "closed"]);
});

test("closing a parser whose threads have work is an error with a code", async () => {
  const parser = await loadParser();
  async function read() {
    for await (const _ of parser.parseToConllu(LONG.repeat(3), { threads: 2 })) await parser.close();
  }
  await expect(read()).rejects.toMatchObject({ code: "CLOSED" });
});

test.each([
  [[Buffer.from("Hi.")], /setEncoding/],
  [[{ text: null }], /documents/],
  [[{ text: "Hi.", meta: "ab" }], /`meta` must be an object/],
  [[{ text: "Hi.", meta: { size: 1n } }], /`meta` must be an object/],
])("a wrong source is told what a right one is: %#", async (source, advice) => {
  await expect(collect(english.parseStream(source))).rejects.toThrow(advice);
});
