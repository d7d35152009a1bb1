// The formats whose columns vary: CoNLL-U Plus and VRT.
import { SaxesParser } from "saxes";
import { describe, expect, test } from "vitest";
import { decodeSentences } from "../../src/formats/input.ts";
import { encodeSentences } from "../../src/formats/output.ts";
import { collect, conllu, treebank } from "./support.ts";

const read = (text, options?) => collect(decodeSentences(text, options));
const write = async (sentences, format) => (await collect(encodeSentences(sentences, { format }))).join("");
const convert = async (text, format, options?) => write(await read(text, options), format);

describe("CoNLL-U Plus", () => {
  const PLUS = conllu(
    "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE NE",
    "# sent_id = a1",
    "# text = Prices rose",
    "1 Prices price NOUN _ _ 2 nsubj _ Note=x * a|b\\p",
    "2 rose rise VERB _ _ 0 root _ _ 1:VPC _",
    "",
  );

  test("further columns survive, also by way of CoNLL-U and JSON Lines", async () => {
    for (const via of ["conllup", "conllu", "jsonl"])
      expect(await convert(await convert(PLUS, via), "conllup")).toBe(PLUS);
    expect(await convert(PLUS, "conllu")).toContain("\t_\tPARSEME:MWE=1:VPC\n");
  });

  test.each([
    ["ID FORM HEAD", "1 Prices 2", "2 rose 0"],
    ["head form", "2 Prices", "0 rose"],
    [
      "ID LEMMA FORM UPOS XPOS FEATS DEPREL HEAD DEPS MISC",
      "1 price Prices _ _ _ nsubj 2 _ _",
      "2 rise rose _ _ _ root 0 _ _",
    ],
  ])("the columns %s are read by the header", async (names, ...rows) => {
    const [{ words, comments }] = await read(conllu(`# global.columns = ${names}`, ...rows));
    expect(words.map(({ id, form, head }) => [id, form, head])).toEqual([
      [1, "Prices", 2],
      [2, "rose", 0],
    ]);
    expect(comments).toEqual([]);
  });

  test.each([
    ["ID LEMMA", /:1: global.columns has no FORM/],
    ["ID FORM FORM", /:1: .*a name of its own/],
    ["ID FORM HEAD", /:2: the line has 2 columns, but global.columns names 3/],
  ])("the columns %s are refused", (names, message) =>
    expect(read(conllu(`# global.columns = ${names}`, "1 a"))).rejects.toThrow(message),
  );
});

describe("VRT", () => {
  const lines = (...all) => `${all.join("\n")}\n`;
  const SKETCH = lines(
    '<doc id="d1" title="Salt &amp; &quot;sea&quot;">',
    '<div n="1">',
    '<p id="p1" type="lead">',
    '<s id="s1" lang="en">',
    '<ne type="org">',
    "AT&amp;T\tNP",
    "</ne>",
    "&lt;\tSYM",
    "<g/>",
    "<3\tCD",
    "</s>",
    "</p>",
    "</div>",
    "<p>",
    "<s>",
    "Bye\tUH",
    "</s>",
    "</p>",
    "</doc>",
  );

  test("tags become comments and spacing, and columns without names go to MISC", async () => {
    const [first, second] = await read(SKETCH, { file: "in.vert" });
    expect(first.words.map(({ form, misc }) => [form, ...misc])).toEqual([
      ["AT&T", "attribute2=NP", 'TagsBefore=<ne type="org">', "TagsAfter=</ne>"],
      ["<", "attribute2=SYM", "SpaceAfter=No"],
      ["<3", "attribute2=CD"],
    ]);
    expect(first.comments).toEqual(
      expect.arrayContaining([
        "# newdoc id = d1",
        '# meta::title = Salt & "sea"',
        "# newpar id = p1",
        "# sent_id = s1",
      ]),
    );
    expect(second.comments).toContain("# newpar");
  });

  test("every structure and attribute comes back, also by way of CoNLL-U", async () => {
    const outline = (text) => text.replace(/^<!--.*\n|\t.*(?=\t)/gm, "");
    const expected = SKETCH.replace(/(?<=<\/?)doc/g, "text")
      .replace("<3", "&lt;3")
      .replace("<s>", '<s id="1-1-2">');
    expect(outline(await convert(await convert(SKETCH, "conllu", { format: "vrt" }), "vrt"))).toBe(expected);
  });

  test("a treebank comes back with its trees, tokens and text", async () => {
    const [before, after] = await Promise.all([read(treebank), read(await convert(treebank, "vrt"))]);
    expect(after.map(({ words }) => words)).toEqual(before.map(({ words }) => words));
    expect(after[0].multiwordTokens).toMatchObject([{ first: 3, last: 4, form: "ao", misc: ["Note=a=b"] }]);
    expect(await write(after, "text")).toBe(await write(before, "text"));
  });

  test("without <s>, blank lines and other structures end sentences", async () => {
    const sentences = await read(lines("<p>", "A", "", "B", "b", "</p>", "<p>", "C"), { format: "vrt" });
    expect(sentences.map(({ words }) => words.length)).toEqual([1, 2, 1]);
  });

  test("Korp's sentences, paragraphs and trees are understood", async () => {
    const korp = lines(
      "<!-- #vrt positional-attributes: word ref dephead deprel lex/ -->",
      '<paragraph id="p7">',
      '<sentence id="s7">',
      '<ne type="PER">',
      "Kim\t01\t02\tSS\t|kim|",
      "</ne>",
      "ror\t02\t\tROOT\t|",
      "</sentence>",
      "</paragraph>",
    );
    const [{ words, comments }, ...others] = await read(korp);
    expect(words.map(({ id, head, deprel }) => [id, head, deprel])).toEqual([
      [1, 2, "SS"],
      [2, 0, "ROOT"],
    ]);
    expect([comments, others]).toEqual([expect.arrayContaining(["# newpar id = p7", "# sent_id = s7"]), []]);
  });

  test("any key becomes an attribute that XML allows, and none replaces another", async () => {
    const keys = ["=key", "a=b", "a b", "-x", "1", "id", '"><', "²"];
    const comments = ["# newdoc id = d", ...keys.map((key, index) => `# meta::${key} = v${index}`), "# id = other"];
    const text = `${comments.join("\n")}\n# sent_id = s\n${conllu("1 Row _ _ _ _ 0 root _ _", "")}`;
    const tags = [];
    const xml = new SaxesParser();
    xml.on("opentag", ({ attributes }) => tags.push(attributes));
    xml.write(await convert(text, "vrt")).close();
    expect(Object.values(tags[0])).toEqual(["d", ...keys.map((_, index) => `v${index}`)]);
    expect([tags[0].id, tags[1].id]).toEqual(["d", "s"]);
  });

  test("every sentence has its document and language", async () => {
    const text = lines('<text id="d" year="1999">', '<s language="de">', "Ja", "</s>", "<s>", "Nein", "</s>");
    const stated = { document: { id: "d", meta: { year: "1999" } }, language: "de" };
    expect(await read(text, { format: "vrt" })).toMatchObject([stated, stated]);
  });

  test("a bad cell is refused by line", async () => {
    const text = lines("<!-- #vrt positional-attributes: word head -->", "<s>", "A\t0", "B\tx", "</s>");
    await expect(read(text, { file: "in" })).rejects.toThrow(/^in:4: HEAD is "x"/);
  });
});

test("in horizontal input, a blank line begins a paragraph", async () => {
  const sentences = await read("\na b\nc\n \n\nd\ne\n", { format: "horizontal" });
  expect(sentences.map(({ comments }) => comments)).toEqual([[], [], ["# newpar"], []]);
});
