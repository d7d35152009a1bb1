import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { RootwardError } from "../../src/document/errors.ts";
import { sentenceOf } from "../../src/document/sentence.ts";
import { formatConllu, parseConllu, readConllu } from "../../src/formats/conllu.ts";
import { formatFeats, parseFeats } from "../../src/formats/feats.ts";
import { chunkSizes, collect, conllu, cut, row, seeded, treebank } from "./support.ts";

const rewrite = (text) => parseConllu(text, { file: "in" }).map(formatConllu).join("");

test("columns become fields", () => {
  const [first, second] = parseConllu(treebank, { file: "in" });
  expect(first.text).toBe('"Vamos ao cais", disse.');
  expect(first.words[1]).toEqual({
    id: 2,
    form: "Vamos",
    lemma: "ir",
    upos: "VERB",
    xpos: "v-fin",
    feats: { Number: "Plur", Mood: "Ind,Imp" },
    head: 8,
    deprel: "ccomp",
    deps: "8:ccomp",
    misc: [],
  });
  expect(first.multiwordTokens).toEqual([
    { first: 3, last: 4, form: "ao", feats: { Typo: "Yes" }, misc: ["Note=a=b"] },
  ]);
  expect(first.emptyNodes).toMatchObject([{ after: 7, index: 1, form: "ele", xpos: null, deps: "8:nsubj" }]);
  expect(second.words.map((word) => word.form)).toEqual(["10 000", "__proto__"]);
  expect(second.source).toEqual({ file: "in", line: 16, wordsLine: 18 });
});

describe("round trips", () => {
  const cell = fc.oneof(
    fc.constantFrom("_", "#", '"', "__proto__", "a b", "|", "\u00a0", "\u2028", "B=1|A=2", "A=1|A=2", "2=x|1=y"),
    fc.string({ unit: "grapheme", minLength: 1, maxLength: 4 }).filter((text) => !/^[ "]| $/.test(text)),
  );
  const cells = fc.array(cell, { minLength: 8, maxLength: 8 });
  const nodes = fc.array(cells, { maxLength: 2 });
  const token = fc.record({ cells, width: fc.integer({ min: 1, max: 3 }), head: fc.constantFrom("_", 0, 99), nodes });
  const comments = fc.array(fc.constantFrom("#", "# free ", "#text=a\tb", "# note = a = b"), { maxLength: 3 });
  const sentence = fc.tuple(comments, nodes, fc.array(token, { minLength: 1, maxLength: 4 })).map(writeByHand);

  function writeByHand([comments, firstNodes, tokens]) {
    const lines = [...comments];
    let id = 0;
    const add = (id, c, head, deprel) => lines.push([id, ...c.slice(0, 5), head, deprel, c[6], c[7]].join("\t"));
    const addNodes = (nodes) => nodes.map((cells, index) => add(`${id}.${index + 1}`, cells, "_", "_"));
    addNodes(firstNodes);
    for (const { cells, width, head, nodes } of tokens) {
      if (width > 1) add(`${id + 1}-${id + width}`, [cells[0], "_", "_", "_", cells[4], "_", "_", cells[7]], "_", "_");
      for (let i = 0; i < width; i++) add(++id, cells, head, cells[5]);
      addNodes(nodes);
    }
    return `${lines.join("\n")}\n\n`;
  }

  test("any file comes back byte for byte, under any chunking and line ends", async () => {
    const lineEnd = fc.constantFrom("\n", "\r\n", "\r", "\r\r\n");
    const property = fc.asyncProperty(
      fc.array(sentence, { maxLength: 3 }),
      lineEnd,
      chunkSizes,
      async (all, end, sizes) => {
        const text = all.join("");
        const sentences = await collect(readConllu(cut(`\ufeff${text.replaceAll("\n", end)}`, sizes)));
        expect(sentences.map(formatConllu).join("")).toBe(text);
        expect(sentences).toEqual(parseConllu(text));
      },
    );
    await fc.assert(property, seeded);
  });

  test("a damaged file is refused by line, or read with all its visible characters", () => {
    const visible = (text) => text.replace(/\s/g, "");
    const insertion = fc.constantFrom("", "\t", "\n", "\n\n", "#", "-", ".", "1", "_", "|", "=", " ");
    const property = fc.property(fc.nat(treebank.length), fc.nat(3), insertion, (at, removed, inserted) => {
      const damaged = treebank.slice(0, at) + inserted + treebank.slice(at + removed);
      try {
        expect(visible(rewrite(damaged))).toBe(visible(damaged));
      } catch (error) {
        if (!(error instanceof RootwardError)) throw error;
        expect(error.message).toMatch(/^in:\d+: /);
      }
    });
    fc.assert(property, { ...seeded, numRuns: 3000 });
  });

  test.each(["_", "B=1|A=2", "m|sg|3", "A=1|A=2", "__proto__=x", "constructor=x", "A=", "=1", "A=1|"])(
    "FEATS %s",
    (cell) => {
      expect(formatFeats(JSON.parse(JSON.stringify(parseFeats(cell))))).toBe(cell);
    },
  );
});

describe("an untidy file reads like the clean one", () => {
  const eachLine = (change) => treebank.split("\n").map(change).join("\n");
  const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;
  const whereNeeded = (cell) => (/[",]/.test(cell) ? quoted(cell) : cell);
  const sheet = (save, width) =>
    eachLine((line) => Object.assign(Array(width).fill(""), line.split("\t")).map(save).join("\t"));

  test.each([
    ["no last blank line", treebank.trimEnd()],
    ["extra blank lines", `\n \n${treebank.replaceAll("\n\n", "\n\n\t\n\n")}`],
    ["a blank line after a comment", treebank.replace("harbour\n", "harbour\n\n")],
    ["files joined without a blank line", treebank.replace("\n\n", "\n\ufeff")],
    ["trailing white space", eachLine((line) => `${line} \t `)],
    ["spaces around cells", eachLine((line) => line.replaceAll("\t", " \t "))],
    ["a spreadsheet's padding", sheet((cell) => cell, 12)],
    ["a spreadsheet's quoting", sheet(whereNeeded, 0)],
    ["a spreadsheet's padding and quoting", sheet(whereNeeded, 10)],
    ["every cell quoted", sheet(quoted, 10)],
  ])("%s", (_, text) => expect(rewrite(text)).toBe(treebank));

  test("quoting is undone in a sentence without comments", () => {
    expect(parseConllu(conllu(row(1, '""""'), row(2, '","')))[0].words.map((word) => word.form)).toEqual(['"', ","]);
  });

  test.each(['"yes"', '""""', '","', '""'])("the real word %s keeps its quotation marks", (form) => {
    const text = conllu(`# text = ${form}`, row(1, form), "");
    expect(rewrite(text)).toBe(text);
  });

  test.each(["", " \n\t\n", "\ufeff"])("%j has no sentences", (text) => expect(parseConllu(text)).toEqual([]));
});

test.each([
  [`# c\n${row(1)}`, /^in:2: spaces stand in place of tabs/],
  [row(1).replaceAll(" ", ";"), /^in:1: commas or semicolons/],
  ["The ferry leaves.", /^in:1: .*`from` horizontal/],
  [conllu("1 w _ _"), /^in:1: the line has 4 columns/],
  [conllu("1 w  _ _ _ _ _ _ _"), /^in:1: LEMMA is empty/],
  [conllu(row(1), row(3)), /^in:2: ID is "3" where 2/],
  [conllu(row(1), row(1)), /^in:2: .*put a blank line/],
  [conllu(row("2-Jan")), /^in:1: .*spreadsheet/],
  [conllu(row(1, "w", "01")), /^in:1: HEAD is "01"/],
  [conllu(row(1), "# c", row(2)), /^in:2: a comment stands below a word/],
  [conllu(row(1), "", "# c"), /^in:3: no words follow/],
  [conllu("# sent_id = a", "", "# sent_id = b", row(1)), /^in:1: no words follow/],
  [conllu(row("0.1")), /^in:1: .*only empty nodes/],
  [conllu(row(1), row("2-3"), row(2)), /^in:2: .*2-3 reaches past the last word/],
  [conllu(row(1), row("1-2"), row(2)), /^in:2: .*out of place/],
  [conllu(row("1-2"), row(1), row("2-3")), /^in:3: .*overlaps/],
  [conllu(row(1), row("2-1")), /^in:2: .*backwards/],
  [conllu(row("1-2", "w", 0)), /^in:1: HEAD is "0", but a multiword token/],
  [conllu(row(1), row("1.2")), /^in:2: .*where 1\.1 belongs/],
  [conllu(row("1-2"), row("0.1")), /^in:2: .*parts a multiword token/],
  [conllu(row(1), row("1.1", "w", 0)), /^in:2: HEAD is "0", but an empty node/],
])("%j is refused", (text, message) => expect(() => rewrite(text)).toThrow(message));

test.each([
  ["x".repeat(10_000), /:1: the line is longer than the limit of 1,000,000 characters/],
  ["x\n".repeat(10_000), /:1: the sentence is longer than the limit of 100,000 lines/],
])("endless input is refused at a limit (%#)", async (chunk, message) => {
  function* endless() {
    for (;;) yield chunk;
  }
  await expect(collect(readConllu(endless()))).rejects.toThrow(message);
});

test("confidence goes to MISC, in place of an older one", () => {
  const [sentence] = parseConllu(conllu("1 w _ _ _ _ 0 root _ HeadConfidence=0.1|SpaceAfter=No|DeprelConfidence=0.2"));
  sentence.words[0].confidence = { head: 0.98712, deprel: 1 };
  expect(formatConllu(sentence)).toBe(
    conllu("1 w _ _ _ _ 0 root _ SpaceAfter=No|HeadConfidence=0.987|DeprelConfidence=1.000", ""),
  );
});

test.each(["", "a\tb", "a\nb"])("the form %j is not written", (form) => {
  expect(() => formatConllu(sentenceOf(["fine", form]))).toThrow(/word 2: .*cannot be written/s);
});
