import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../../src/io/encodings.ts";
import { chunkSizes, collect, cut, seeded } from "./support.ts";

const decode = async (bytes, encoding?, sizes?) =>
  (await collect(decodeText(cut(bytes, sizes), { file: "in", encoding }))).join("");
const latin1 = (text) => Buffer.from(text, "latin1");

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16LE", (text) => Buffer.from(text, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(text, "utf16le").swap16()],
])("%s is read with or without a mark, however it is cut", async (_, encode) => {
  const property = fc.asyncProperty(
    fc.string({ unit: "grapheme" }),
    fc.boolean(),
    chunkSizes,
    async (rest, marked, sizes) => {
      const text = `# é😀${rest}`;
      expect(await decode(encode(marked ? `\ufeff${text}` : text), undefined, sizes)).toBe(text);
    },
  );
  await fc.assert(property, seeded);
});

test("a named encoding is used, unless a mark overrules it", async () => {
  expect(await decode(latin1("\x93caf\xe9\x94 \x80"), "windows-1252")).toBe("“café” €");
  expect(await decode(latin1("t\xfbz \xf5 \x93\xfa"), "latin2")).toBe("tűz ő \x93ú");
  expect(await decode(latin1("\x93\xfa\x96\x7b\x93\xfa\x96\x7b\x93\xfa"), "shift_jis", [1])).toBe("日本日本日");
  expect(await decode(Buffer.from("\ufeffcafé"), "windows-1252")).toBe("café");
});

test("a stray zero does not make a file binary", async () => {
  expect(await decode(latin1("one\0 two"))).toBe("one\0 two");
});

test("bad bytes are reported on their line, past a real replacement character", async () => {
  const property = fc.asyncProperty(fc.constantFrom("\n", "\r\n", "\r"), chunkSizes, async (end, sizes) => {
    const bytes = Buffer.concat([Buffer.from(`né \ufffd${end}${end}`), latin1(`caf\xe9${end}more${end}`)]);
    await expect(decode(bytes, undefined, sizes)).rejects.toThrow(/^in:3: .*not UTF-8.*--encoding/);
  });
  await fc.assert(property, seeded);
});

test.each([
  ["a\ncaf\xc3", /^in:2: .*not UTF-8/],
  ["%PDF-1.7\n", /a PDF document/],
  ["PK\x03\x04\0\0word/document.xml", /a Word document/],
  ["PK\x03\x04\0\0train.conllu", /a zip archive/],
  ["\xff\xfe\0\0a\0\0\0", /UTF-32/],
  ["\x7fELF\x02\x01\x01\0\0\0", /a binary file/],
])("%j is refused", (bytes, message) => expect(decode(latin1(bytes))).rejects.toThrow(message));
