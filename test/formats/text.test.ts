import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeFile } from "../../src/node/encodings.ts";
import { chunkSizes, collect, cut, seeded } from "./support.ts";

const decode = async (bytes, encoding?, sizes?, options = {}) =>
  (await collect(decodeFile(cut(bytes, sizes), { file: "in", encoding, ...options }))).join("");
const latin1 = (text) => Buffer.from(text, "latin1");

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-16LE", (text) => Buffer.from(text, "utf16le")],
  ["UTF-16BE", (text) => Buffer.from(text, "utf16le").swap16()],
])("%s is read by its mark or its name, however it is cut", async (name, encode) => {
  const property = fc.asyncProperty(
    fc.string({ unit: "grapheme" }),
    fc.boolean(),
    chunkSizes,
    async (rest, marked, sizes) => {
      const text = `# é😀${rest}`;
      expect(await decode(encode(marked ? `\ufeff${text}` : text), marked ? undefined : name, sizes)).toBe(text);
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

test.each([
  ["windows-949", "\x8c\x63\xb9\xe6", "똠방"],
  ["big5-hkscs", "\x9d\xef\xa6\x6e", "嘅好"],
  ["iso-8859-16", "\xbai \xfeara", "și țara"],
])("%s is read by the standard's table", async (encoding, bytes, text) => {
  expect(await decode(latin1(bytes), encoding, [1])).toBe(text);
});

test.each([
  ["in", '<!doctype html><meta charset="iso-8859-2"><p>'],
  ["in.html", 'Title <meta http-equiv="Content-Type" content="text/html; charset=iso-8859-2">'],
  ["in.xhtml", '<?xml version="1.0" encoding="latin2"?><html>'],
  ["in", "<?xml version='1.0' encoding='ISO-8859-2'?><doc>"],
])("%s that opens with %s is read as it declares, unless a mark or the option says otherwise", async (file, head) => {
  for (const sizes of [[1], undefined]) {
    expect(await decode(latin1(`${head}t\xfbz`), undefined, sizes, { file })).toBe(`${head}tűz`);
    expect(await decode(latin1(`${head}t\xfbz`), "latin1", sizes, { file })).toBe(`${head}tûz`);
    expect(await decode(Buffer.from(`\ufeff${head}tűz`), undefined, sizes, { file })).toBe(`${head}tűz`);
  }
});

test.each([
  ["in.txt", 'Write <meta charset="koi8-r"> for tűz.'],
  ["in.html", "<p>tűz"],
  ["in.xml", '<?xml version="1.0" encoding="UTF-16"?><a>tűz</a>'],
])("%s with %s is UTF-8", async (file, text) => {
  expect(await decode(Buffer.from(text), undefined, undefined, { file })).toBe(text);
});

test("a stray NUL is a fault that can be passed over, but a wide encoding is not", async () => {
  const faults = [];
  const keep = { onBadBytes: ({ message }) => faults.push(message) };
  expect(await decode(latin1("one\ntwo\0 three\0"), undefined, [2], keep)).toBe("one\ntwo\ufffd three\ufffd");
  expect(faults).toEqual([expect.stringMatching(/^in:2: .*NUL.*`encoding`/)]);
  await expect(decode(Buffer.from("one two", "utf16le"), undefined, [2], keep)).rejects.toThrow(/^in:1: .*utf-16le/);
});

test("bad bytes are reported on their line, past a real replacement character", async () => {
  const property = fc.asyncProperty(fc.constantFrom("\n", "\r\n", "\r"), chunkSizes, async (end, sizes) => {
    const bytes = Buffer.concat([Buffer.from(`né \ufffd${end}${end}`), latin1(`caf\xe9${end}more${end}`)]);
    await expect(decode(bytes, undefined, sizes)).rejects.toThrow(/^in:3: .*not UTF-8.*`encoding`/);
  });
  await fc.assert(property, seeded);
});

/** An uncompressed entry of a zip archive, a character for each byte. */
function zipEntry(name, content) {
  const header = Buffer.alloc(30);
  header.write("PK\x03\x04\x14");
  for (const at of [18, 22]) header.writeUInt32LE(content.length, at);
  header.writeUInt16LE(name.length, 26);
  return header.toString("latin1") + name + content;
}
const WORD_TYPES =
  '<Override ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/>';

test.each([
  ["a\ncaf\xc3", /^in:2: .*not UTF-8/],
  ["BMW caf\xe9", /^in:1: .*not UTF-8/],
  ["one\n\ntwo\0", /^in:3: .*NUL/],
  ["%PDF-1.7\n", /a PDF document/],
  ["{\\rtf1 Hello}", /an RTF document/],
  [zipEntry("word/document.xml", "<a/>") + zipEntry("[Content_Types].xml", WORD_TYPES), /a \.docx file.* plain text/],
  [zipEntry("train.conllu", "# text"), /a \.zip file.* Unpack/],
  ["\xff\xfe\0\0a\0\0\0", /^in:1: .*NUL.*save it as UTF-8/],
  ['<?xml version="1.0" encoding="EBCDIC"?><a/>', /^in:1: .*"EBCDIC".*`encoding`/],
])("what is no text is refused (%#)", (bytes, message) =>
  expect(decode(latin1(bytes), undefined, [4096])).rejects.toThrow(message),
);
