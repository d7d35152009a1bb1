import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { formatConllu, parseConllu } from "../../src/entries/index.ts";
import { association } from "../../src/render/matches/counts.ts";
import { rootward } from "../cli/run.ts";
import { scratch } from "../node/scratch.ts";
import { tree } from "./tree.ts";

const conllu = (id, verb, object, ...comments) =>
  formatConllu({
    ...tree(`Al/PROPN/2/nsubj ${verb}/VERB/0/root ${object}/NOUN/2/obj`),
    comments: [...comments, `# sent_id = ${id}`, `# text = Al ${verb} ${object}`],
  });
const PATTERN = "{}=verb >obj {}=object";
const small =
  conllu(1, "eats", "figs", "# newdoc id = a", "# meta::year = 1900") +
  conllu(2, "eats", "=1+1") +
  conllu(3, "sells", "<b>", "# newdoc id = b", "# meta::place = Oslo");
const search = (...args) => rootward(["search", ...args], small);

test("a table has the named words, the place and the metadata, and no formula", async () => {
  const rows = parse((await search(PATTERN, "--to", "csv")).stdout, { columns: true });
  expect(rows.map((row) => [row.sentence, row.document, row.object, row["meta.year"], row.meta])).toEqual([
    ["1", "a", "figs", "1900", ""],
    ["2", "a", "'=1+1", "1900", ""],
    ["3", "b", "<b>", "", '{"place":"Oslo"}'],
  ]);
});

test("the concordance, the drawings and JSON Lines show the match", async () => {
  const lines = (await search(PATTERN, "--to", "kwic")).stdout.trimEnd().split("\n");
  expect(lines[0]).toMatch(/^ +Al \[eats\] \[figs\] +<stdin> 1$/);
  expect(new Set(lines.map((line) => line.indexOf("["))).size).toBe(1);
  expect((await search(PATTERN, "--to", "tree")).stdout).toMatch(/figs +obj +NOUN +◂ object/);
  const html = (await search(PATTERN, "--to", "html")).stdout;
  expect([html.match(/class="mark"/g).length, html.includes("<b>")]).toEqual([6, false]);
  const [first] = (await search(PATTERN, "--to", "jsonl")).stdout.split("\n");
  expect(JSON.parse(first)).toMatchObject({
    sentence: "1",
    document: { id: "a" },
    words: { object: { form: "figs" } },
  });
});

test("a folder's sentences come once each, in their documents and with ids of their own", async () => {
  const path = scratch({ "a.conllu": small, "b.conllu.gz": gzipSync(small), "c.txt": "Bo eats plums." });
  const sentences = parseConllu((await search("{word:eats} > {} !> {word:figs}", path())).stdout);
  expect(sentences.map(({ text, document }) => [text, document?.id])).toEqual([
    ["Al eats =1+1", "a"],
    ["Al eats =1+1", "a"],
    ["Bo eats plums.", undefined],
  ]);
  expect(new Set(sentences.map(({ comments }) => comments.find((line) => line.includes("sent_id")))).size).toBe(3);
});

test("threads, padding and line ends change neither counts, nor uniq, nor the line of an error", async () => {
  const text = Array.from({ length: 12_000 }, (_, i) =>
    conllu(i, `v${i % 3}`, `o${i % 2}`, ...(i % 6000 === 0 ? [`# newdoc id = d${i}`] : [])),
  ).join("");
  const path = scratch({
    "padded.conllu": text.replaceAll("\n", "\t\n"),
    "crlf.conllu": `${text}1\tbroken\n`.replaceAll("\n", "\r\n"),
  });
  const counted = await search(PATTERN, path("padded.conllu"), "--count-by", "document", "--threads", "2");
  expect(counted.stdout).toBe("document\tcount\tpercent\nd0\t6000\t50\nd6000\t6000\t50\n");
  const unique = await search(
    `${PATTERN} :: uniq verb object`,
    path("crlf.conllu"),
    "--threads",
    "2",
    "--on-error",
    "keep",
  );
  expect(parseConllu(unique.stdout)).toHaveLength(6);
  expect(unique.stderr).toContain(`crlf.conllu:${text.split("\n").length}:`);
});

test("directions are counted, and percentages taken within each language", async () => {
  const phrase = (language, words) => formatConllu({ ...tree(words), comments: [`# language = ${language}`] });
  const [before, after] = ["old/ADJ/2/amod boat/NOUN/0/root", "boat/NOUN/0/root old/ADJ/1/amod"];
  const input = phrase("fr", before) + phrase("fr", after).repeat(3) + phrase("en", before);
  const count = async (fields) =>
    (await rootward(["search", "{} >amod {}=a", "--count-by", fields, "--within", "language", "--to", "csv"], input))
      .stdout;
  const table = await count("a.direction");
  expect(parse(table).map(String)).toEqual([
    "language,a.direction,count,percent",
    "en,before,1,100",
    "fr,after,3,75",
    "fr,before,1,25",
  ]);
  expect(await count("a.direction,language")).toBe(table);
  // Among the French phrases the two fields always agree, so the rarer pair is seen 4 times as often as by chance.
  expect(parse(await count("a.direction,a.id"), { columns: true }).map(({ pmi }) => pmi)).toEqual(["0", "0.42", "2"]);
  expect((await search(PATTERN, "--within", "file")).stderr).toMatch(/--within.*--count-by/s);
  expect((await search("{} >~arc {}", "--count-by", "arc.direction")).stderr).toContain("dependent.direction");
});

test("ner is the type of a word's entity, without its prefix", async () => {
  const sentence = tree("Acme/PROPN/3/nsubj Ltd/PROPN/1/flat hired/VERB/0/root Al/PROPN/3/obj");
  const misc = [["NER=B-ORG"], ["NER=I-ORG", "SpaceAfter=No"], ["ner=O"], ["ner=S-PER"]];
  for (const word of sentence.words) word.misc = misc[word.id - 1];
  const count = async (pattern, field) =>
    (await rootward(["search", pattern, "--count-by", field], small + formatConllu(sentence))).stdout;
  expect(await count("{ner:ORG}", "form")).toBe("form\tcount\tpercent\nAcme\t1\t50\nLtd\t1\t50\n");
  expect(await count("{form:hired;ner!:__} > {}=who", "who.ner")).toMatch(/\nORG\t1\t50\nPER\t1\t50\n$/);
});

test("association scores are those of a table worked by hand", () => {
  // The cells 10, 0, 0 and 10 are each expected to be 5.
  const [likelihood, information] = association(10, 10, 10, 20);
  expect(likelihood).toBeCloseTo(40 * Math.LN2);
  expect(information).toBe(1);
  expect(association(1, 10, 10, 20)[0]).toBeCloseTo(-4 * (Math.log(1 / 5) + 9 * Math.log(9 / 5)));
});

test("wrong usage is refused, and no input is replaced", async () => {
  const path = scratch({ "a.conllu": small });
  expect(await search("{} >obj")).toMatchObject({ status: 2, stderr: expect.stringContaining("^") });
  expect((await search(PATTERN, "--count-by", "noun.lemma")).stderr).toContain("verb, object");
  expect((await search(PATTERN, path("a.conllu"), "-o", path("a.conllu"))).status).toBe(2);
  const other = scratch({ "a.conllu": small, "b.conllu": small });
  expect((await search("{word:sells}", other(), "-o", other("a.conllu"))).stderr).toContain("would replace the input");
  for (const file of [path("a.conllu"), other("a.conllu")]) expect(readFileSync(file, "utf8")).toBe(small);
});

test("a likely cause of no matches is pointed out", async () => {
  const { stderr } = await search("{feats:Tense=Past}");
  expect(stderr).toMatch(/0 matches in 3 sentences.*\{Tense:Past\}/s);
});

test("convert writes enhanced graphs, and a page explains its percentages once", async () => {
  expect((await rootward(["convert", "--enhanced"], small)).stdout).toContain("\t2\tnsubj\t2:nsubj\t");
  const unsure = small.replaceAll("obj\t_\t_", "obj\t_\tHeadConfidence=0.5|DeprelConfidence=1");
  const legends = async (input) =>
    (await rootward(["convert", "--to", "html"], input)).stdout.split("A dashed arc").length - 1;
  expect([await legends(small), await legends(unsure)]).toEqual([0, 1]);
});
