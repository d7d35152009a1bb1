import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseConllu } from "../../src/formats/conllu.ts";
import { decodeInput } from "../../src/formats/input.ts";
import { encodeSentences } from "../../src/formats/output.ts";
import { chunkSizes, collect, conllu, cut, row, seeded, treebank } from "./support.ts";

const read = (text, options = {}, sizes?) => collect(decodeInput(cut(text, sizes), { file: "in.csv", ...options }));
const documentsIn = async (...input) => (await read(...input)).map(({ source, ...document }) => document);

const ROWS = [
  ["id", "text", "year"],
  ["a", 'She said "no", twice; then\nshe left.', "1999"],
  ["b", "Ça va.", ""],
];
const DOCUMENTS = [
  { id: "a", text: ROWS[1][1], meta: { year: "1999" } },
  { id: "b", text: "Ça va.", meta: {} },
];

test("a table gives the same documents however a spreadsheet saves it", async () => {
  const flag = fc.boolean();
  const habits = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t"),
    end: fc.constantFrom("\n", "\r\n", "\r"),
    file: fc.constantFrom("in.csv", "IN.TSV"),
    title: fc.constantFrom([], [["Reviews, 1999"], []], [["Text"]], [["# Exported", "today"]]),
    ...{ marked: flag, quoted: flag, upper: flag, padded: flag, gaps: flag, stated: flag, closed: flag },
  });
  const property = fc.asyncProperty(habits, chunkSizes, async (own, sizes) => {
    const header = own.upper ? [" ID", "Text ", "year"] : ROWS[0];
    const rows = [...own.title, header, ROWS[1], ...(own.gaps ? [[], ["", "", ""], header] : []), ROWS[2]];
    const cellOf = (cell) =>
      own.quoted || /["\n]/.test(cell) || cell.includes(own.delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
    const lines = rows.map((cells) =>
      [...cells, ...Array(own.padded ? 5 - cells.length : 0).fill("")].map(cellOf).join(own.delimiter),
    );
    const text = `${own.stated ? `sep=${own.delimiter}\n` : ""}${lines.join("\n")}${own.closed ? "\n" : ""}`;
    const saved = (own.marked ? "\ufeff" : "") + text.replaceAll("\n", own.end);
    expect(await documentsIn(saved, { file: own.file }, sizes)).toEqual(DOCUMENTS);
  });
  await fc.assert(property, { ...seeded, numRuns: 100 });
});

test.each([
  ["text\nYes, it does; really.\n", {}, [{ text: "Yes, it does; really.", meta: {} }]],
  ['text\tn\n"Hi," she said.\t1\n', {}, [{ text: '"Hi," she said.', meta: { n: "1" } }]],
  [
    ",Body,Key,__proto__\n0,Hi,k,x\n",
    { textField: "body", idField: "KEY" },
    [{ id: "k", text: "Hi", meta: { "column 1": "0", ["__proto__"]: "x" } }],
  ],
  ["kind,body\ntext,Hi\n", { textField: "body" }, [{ text: "Hi", meta: { kind: "text" } }]],
  ["", {}, []],
])("%j is read", async (text, options, documents) => expect(await documentsIn(text, options)).toEqual(documents));

test.each([
  [
    "Reviews\nkey;review\n1;Good, very.\n",
    {},
    /^in.csv:2: no column is called "text". The columns are "key", "review"\. .*`textField`/,
  ],
  ["kind,body\ntext,Hi\nimage,Ho\n", {}, /^in.csv:1: no column is called "text". The columns are "kind", "body"/],
  ["TEXT,Text\na,b\n", {}, /2 columns are called "text"/],
  ["id,text\n1,Hi\n", { idField: "key" }, /no column is called "key".*`idField`/],
  ['id,text\n1,"a\r\nb"\n2,Yes, it does\n', {}, /^in.csv:4: the row has 3 cells, but the header on line 1 has 2/],
  ['id,text\n1,Hi\n2,"Never closed\n3,Ho\n', {}, /^in.csv:3: a quotation mark opens/],
  ['id\ttext\n1\t"Never closed\n2\tA 5" nail\n', {}, /^in.csv:2: a quotation mark opens/],
])("%j is refused", (text, options, message) => expect(read(text, options)).rejects.toThrow(message));

test("with keep, a bad row is marked and the rest are read", async () => {
  const [bad, good] = await read("id,text\n1,Yes, it does\n2,Hi\n", { onError: "keep" });
  expect(bad.comments).toContain("# unread_line = 1,Yes, it does");
  expect(good).toMatchObject({ id: "2", text: "Hi" });
});

test("CoNLL-U that a spreadsheet has named .tsv is still CoNLL-U", async () => {
  expect((await read(treebank, { file: "in.tsv" })).map(({ words }) => words.length)).toEqual([9, 2]);
});

test("a wide table of numbered rows without a header is not taken for CoNLL-U's words", async () => {
  await expect(read("1,Hi\n2,Ho\n")).rejects.toThrow(/add a row of names/);
});

describe.each([
  ["csv", ","],
  ["tsv", "\t"],
])("writing %s", (format, delimiter) => {
  const written = async (text) =>
    parse((await collect(encodeSentences(parseConllu(text), { format }))).join(""), { delimiter, columns: true });

  test("says which file a document came from, until the next begins", async () => {
    const sentence = (...comments) => conllu(...comments, "1 Go _ _ _ _ 0 root _ _", "");
    const rows = await written(
      sentence("# newdoc id = 1", "# meta::source_file = a.csv") + sentence() + sentence("# newdoc"),
    );
    expect(rows.map((word) => word.source_file)).toEqual(["a.csv", "a.csv", ""]);
  });

  test("gives a word a row", async () => {
    const rows = await written(treebank);
    expect(rows.map(({ form }) => form).join(" ")).toBe('" Vamos a o cais " , disse . 10 000 __proto__');
    expect(rows[1]).toEqual({
      ...{
        document: "harbour",
        sent_id: "harbour-1",
        id: "2",
        form: "Vamos",
        lemma: "ir",
        upos: "VERB",
        xpos: "v-fin",
        source_file: "",
      },
      ...{ feats: "Number=Plur|Mood=Ind,Imp", head: "8", deprel: "ccomp", deps: "8:ccomp", misc: "" },
    });
  });

  test("leaves no cell a formula", async () => {
    const rows = await written(conllu(...["=1+1", "+A1", "-2", "@x"].map((form, index) => row(index + 1, form))));
    expect(rows.map(({ form }) => form)).toEqual(["'=1+1", "'+A1", "'-2", "'@x"]);
  });
});

test.each([
  ['key\ttext\na\t"Row on\nb\tWe rowed\nc\tAt last"\n', /^in.csv:2: a quotation mark opens a cell that ends on line 4/],
  ['text\tn\n"Row on\t1\nAt last"\t2\n', /ends on line 3/],
  ['id,text\nr8,"Row on\nr9,At last"\n', /ends on line 3/],
  ["id,text\n1,Row on\nand do not stop.\n", /^in.csv:3: the row "and do not stop." ends before the column "text"/],
  ["id;text;stars\n1;Long; but light;\n", /the row has 4 cells, but the header on line 1 has 3/],
])("%j is ambiguous, and is refused", (text, message) => expect(read(text)).rejects.toThrow(message));

test.each([
  ['id,text\n1,"Row on\nWell, we did"\n', "Row on\nWell, we did"],
  ['id\ttext\n1\t"Row on\n\tWe did"\n', "Row on\n\tWe did"],
  ['id\ttext\n"1"\t"Row on\n2\tWe did"\n', "Row on\n2\tWe did"],
  ['id,text,stars\n1,"Long, but light",,\n', "Long, but light"],
  ["id,text\n1,Long,,\n", "Long"],
  ["```csv\nid,text\n1,Long\n```\n", "Long"],
])("%j is one text", async (table, text) => expect(await documentsIn(table)).toEqual([{ id: "1", text, meta: {} }]));

test("a table of 12,000 columns is read", async () => {
  const names = Array.from({ length: 11_999 }, (_, place) => `column_${place}`);
  const [{ text, meta }] = await read(`${names},text\n${names.map(() => 1)},Row on\n`, {}, [5000]);
  expect([text, Object.keys(meta)]).toEqual(["Row on", names]);
});
