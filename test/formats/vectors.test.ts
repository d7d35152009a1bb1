import fc from "fast-check";
import { expect, test } from "vitest";
import { readVectors } from "../../src/formats/vectors.ts";
import { chunkSizes, cut, seeded } from "./support.ts";

const read = (content, limit?, sizes?) => readVectors(cut(Buffer.from(content), sizes), { file: "in", limit });

const header = (entries) => `${entries.length} ${entries[0][1].length}\n`;
const lines = (entries) => entries.map(([word, values]) => `${word} ${values.join(" ")}\n`).join("");
function binary(entries, separator = "\n") {
  const parts = entries.flatMap(([word, values]) => [`${word} `, Float32Array.from(values).buffer, separator]);
  return Buffer.concat([header(entries), ...parts].map((part) => Buffer.from(part)));
}

test.each([
  ["word2vec text", (entries) => header(entries) + lines(entries)],
  ["fastText from Windows", (entries) => `\ufeff${header(entries)}${lines(entries)}\n`.replaceAll("\n", " \r\n")],
  ["GloVe", (entries) => lines(entries).trimEnd()],
  ["GloVe with tabs and CR", (entries) => lines(entries).replaceAll(" ", "\t").replaceAll("\n", "\r")],
  ["word2vec binary", binary],
  ["word2vec binary without line feeds", (entries) => binary(entries, "")],
])("%s gives back its words and values", async (_, write) => {
  const word = fc.constantFrom("the", "__proto__", "1999", "-0.5", "né", "日本", "\u00a0", "</s>", "#");
  const decimal = fc.integer({ min: -1e7, max: 1e7 }).map((millionths) => millionths / 1e6);
  const value = fc.oneof(decimal, fc.float({ noNaN: true, noDefaultInfinity: true })).map((x) => x + 0);
  const entry = fc.tuple(word, fc.array(value, { minLength: 4, maxLength: 4 }));
  const entries = fc.uniqueArray(entry, { minLength: 1, selector: ([word]) => word });
  const property = fc.asyncProperty(entries, chunkSizes, async (entries, sizes) => {
    expect(await read(write(entries), undefined, sizes)).toEqual({
      words: entries.map(([word]) => word),
      dimension: 4,
      values: Float32Array.from(entries.flatMap(([, values]) => values)),
    });
  });
  await fc.assert(property, seeded);
});

test.each([
  ["text", lines],
  ["binary", binary],
])("a long %s file is read across its chunks", async (_, write) => {
  const entries = Array.from({ length: 30_000 }, (_, index) => [`w${index}`, [index, -0.25]]);
  const { words, values } = await read(write(entries), undefined, [1, 999, 7]);
  expect(words.join()).toBe(entries.map(([word]) => word).join());
  expect(values.join()).toBe(entries.map(([, vector]) => vector).join());
});

test("words may hold spaces, and the first of two duplicates wins", async () => {
  const { words, values } = await read("4 2\nNew York 1.5 2\n. . . 3 4\nNew York 5 6\nroute 66 7.5 8\n");
  expect(words).toEqual(["New York", ". . .", "route 66"]);
  expect([...values]).toEqual([1.5, 2, 3, 4, 7.5, 8]);
});

test("nothing past the limit is looked at", async () => {
  expect((await read("9 2\na 1 2\na 1 2\nb 3 4\nbroken", 2)).words).toEqual(["a", "b"]);
});

const twoEntries = binary([
  ["a", [1, 2]],
  ["b", [3, 4]],
]);

test.each([
  ["a 0.1 0.2\nb 0.3\n", /^in:2: "b" has 1 value, but the vectors have 2/],
  ["a 0.1 0.2\n7 0.3\n", /^in:2: "7" has 1 value/],
  ["2 2\na 0.1 0.2 0.3\nb 0.1 0.2\n", /^in:2: "a" has 3 values/],
  ["2 3\na 0.1\nné 0.1 0.2 0.3\n", /^in:2: "a" has 1 value/],
  ["a 1 2\nb 3 4 5\n", /^in:2: "b" has 3 values/],
  ["1 2\na 0,1 0,2\n", /^in:2: "0,2" stands where a finite number should/],
  ["a 1 2\nb nan 2\n", /^in:2: "nan"/],
  ["a 1 2\nb 1e99 2\n", /^in:2: "1e99"/],
  ["a 1 2\nb 1.2.3 2\n", /^in:2: "1.2.3"/],
  ["3 2\na 1 2\nb 3 4\n", /^in:1: the header promises 3 vectors, but the file has 2/],
  ["1 99999999999\na 1\n", /limit of 10,000 values/],
  ["", /^in:1: no word vector/],
  ["Just some prose.\n", /^in:1: no word vector/],
  [Buffer.from("a 1 2\ncaf\xe9 1 2\n", "latin1"), /^in:2: .*not UTF-8/],
  [Buffer.from("ba164f2f0c000000", "hex"), /fastText model.*\.vec/],
  [twoEntries.subarray(0, -3), /binary vector 2, of "b", is cut short/],
  [binary([["a", [1, Number.NaN]]]), /not a finite number/],
])("a bad file is refused (%#)", (content, message) => expect(read(content)).rejects.toThrow(message));
