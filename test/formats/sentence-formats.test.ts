import { describe, expect, test, vi } from "vitest";
import { withIdAndText } from "../../src/document/metadata.ts";
import { decodeSentences, encodeSentences } from "../../src/entries/index.ts";
import { parseConllu, readConllu } from "../../src/formats/conllu.ts";
import { joinFiles } from "../../src/formats/join.ts";
import { collect, conllu, cut, row, treebank } from "./support.ts";

const read = (text, options) => decodeSentences(cut(text, [5]), { file: "in", ...options });
const convert = async (text, to, options?) =>
  (await collect(encodeSentences(read(text, options), { format: to }))).join("");
const formsOf = async (sentences) => (await collect(sentences)).map(({ words }) => words.map((word) => word.form));

test.each([
  ["horizontal", '" Vamos a o cais " , disse .\n10\u00a0000 __proto__\n'],
  ["vertical", '"\nVamos\na\no\ncais\n"\n,\ndisse\n.\n\n10 000\n__proto__\n\n'],
])("%s carries the words", async (format, expected) => {
  expect(await convert(treebank, format)).toBe(expected);
  expect(await formsOf(read(expected, { format }))).toEqual(await formsOf(parseConllu(treebank)));
});

test("loose white space makes no words, and # makes no comment", async () => {
  const words = [["#", "a"], ["b"]];
  expect(await formsOf(read(" #\t\u3000a \u00a0\r\n\r\n b", { format: "horizontal" }))).toEqual(words);
  expect(await formsOf(read("\n# \n a\t\n \n\nb", { file: "WORDS.Vertical.gz" }))).toEqual(words);
});

test("a sentence with only no-break spaces is not taken for one word", async () => {
  const text = "Yes\nThe\u00a0ferry\u00a0leaves\u00a0.\n";
  await expect(collect(read(text, { format: "horizontal" }))).rejects.toThrow(/^in:2: .*no-break space/);
});

test("further columns in vertical input are refused, not dropped", async () => {
  await expect(collect(read("a\nb\tNOUN\n", { format: "vertical" }))).rejects.toThrow(/^in:2: .*several columns/);
});

describe("CoNLL-X", () => {
  const conllx = conllu("1 Ik ik Pron Pron per|1|ev 2 su 2 su", "2 zwem zwem V V _ 0 ROOT _ _", "");

  test("is recognised, and survives a trip through CoNLL-U", async () => {
    const converted = await convert(conllx, "conllu");
    expect(converted).toContain(conllu("1 Ik ik Pron Pron per|1|ev 2 su _ PHead=2|PDeprel=su"));
    expect(await convert(converted, "conllx")).toBe(conllx);
  });

  test("may leave out the projective columns", async () => {
    expect(await convert(conllu("1 Ja ja I I _ 0 ROOT"), "conllx")).toBe(conllu("1 Ja ja I I _ 0 ROOT _ _", ""));
  });

  test("is not confused with CoNLL-U", async () => {
    await expect(collect(read(treebank, { format: "conllx" }))).rejects.toThrow(/^in:4: .*`from` conllu/);
  });
});

test("JSON Lines has a sentence a line", async () => {
  const lines = (await convert(treebank, "jsonl")).trimEnd().split("\n");
  const expected = parseConllu(treebank).map(({ source, ...rest }, i) => ({ id: `harbour-${i + 1}`, ...rest }));
  expect(lines.map((line) => JSON.parse(line))).toEqual(expected);
});

test.each([
  ["The ferry leaves at noon.\n", /plain text.*from.? horizontal/],
  ["# Chapter 1\n\n1 ferry left at noon, and we were not on it that day\n", /plain text/],
  ['{"text": "Hello"}\n', /JSON/],
  [row(1), /spaces stand in place of tabs/],
])("%j is not taken for CoNLL-U", (text, message) => expect(collect(read(text))).rejects.toThrow(message));

test("a title above CoNLL-U is pointed at", async () => {
  const sentences = decodeSentences(cut(`My trees\n${conllu(row(1))}`), { file: "in" });
  await expect(collect(sentences)).rejects.toThrow(/^in:1: "My trees" is neither a comment/);
});

describe("ids and texts", () => {
  test("are generated from the tokens where they are missing", () => {
    const [bare] = parseConllu(treebank.replace(/^# (sent_id|text).*\n/gm, ""));
    const { comments, text } = withIdAndText(bare, 7);
    expect(text).toBe('"Vamos ao cais", disse.');
    expect(comments).toEqual(["# newdoc id = harbour", "# sent_id = 1-1-7", `# text = ${text}`]);
    expect(bare.comments).toHaveLength(1);
  });

  test("stay as they were given", async () => expect(await convert(treebank, "conllu")).toBe(treebank));

  test("are unique over files that share them", async () => {
    const file = (...ids) => readConllu(ids.map((id) => conllu(`# sent_id = ${id}`, row(1), "")));
    const warn = vi.fn();
    const joined = await collect(joinFiles([file("a", "a-2"), file("a", "b"), file(), file("b")], warn));
    expect(joined.map(({ comments }) => comments[0].split(" = ")[1])).toEqual(["a", "a-2", "a-2-2", "b", "b-4"]);
    expect(warn).toHaveBeenCalledOnce();
  });
});

test("a new document never follows SpaceAfter=No across files", async () => {
  const file = (comment) => readConllu([conllu(comment, "1 w _ _ _ _ _ _ _ SpaceAfter=No|A=b")]);
  const joined = await collect(joinFiles([file("# c"), file("# c"), file("# newdoc")], () => {}));
  expect(joined.map(({ words }) => words[0].misc.join())).toEqual(["SpaceAfter=No,A=b", "A=b", "SpaceAfter=No,A=b"]);
});
