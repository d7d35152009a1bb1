// The language of a sentence, from the comment that states it to the counts of a search.
import { expect, test } from "vitest";
import { parseConllu } from "../../src/formats/conllu.ts";
import { joinFiles } from "../../src/formats/join.ts";
import { formatJsonl, readJsonl } from "../../src/formats/jsonl.ts";
import { encodeSentences } from "../../src/formats/output.ts";
import { listFiles } from "../../src/node/input.ts";
import { batchesOf, type Parse } from "../../src/node/search/batches.ts";
import { createSearch } from "../../src/node/search/run.ts";
import type { SearchSetup } from "../../src/node/search/tasks.ts";
import { mostWorthCorrecting } from "../../src/treebank/select.ts";
import { scratch } from "../node/scratch.ts";

const conllu = (form: string, ...comments: string[]): string =>
  `${[...comments, `1\t${form}\t_\t_\t_\t_\t0\troot\t_\t_`].join("\n")}\n\n`;
const MIXED = [
  conllu("a"),
  conllu("b", "# language = pt-BR"),
  conllu("c"),
  conllu("d", "#language=de", "# newdoc"),
  conllu("e", "# language = fr"),
  conllu("f", "# newdoc id = 3"),
].join("");
const LANGUAGES = [undefined, "pt-BR", "pt-BR", "de", "fr", undefined];

async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}
const languagesOf = (items: object[]): unknown[] => items.map((item) => (item as { language?: string }).language);

async function search(text: string, setup: Partial<SearchSetup>, parse?: Parse): Promise<string> {
  const file = scratch({ input: text })("input");
  const { run } = createSearch({ pattern: "{}", format: "tsv", enhanced: false, color: false, ...setup }, () => {}, 1);
  return (await collect(run(batchesOf(listFiles([file]), {}, parse as Parse, () => {})))).join("");
}

test("a stated language holds until the next one, or the end of its document", () => {
  expect(languagesOf(parseConllu(MIXED))).toEqual(LANGUAGES);
});

test("a sentence that is passed over still opens its document and states its language", () => {
  const [, next] = parseConllu(`# newdoc id = d\n# language = de\n1\tbroken\n\n${conllu("a")}`, { onError: "keep" });
  expect(next).toMatchObject({ language: "de", document: { id: "d" } });
});

test("JSON Lines carries the field, and takes it from the comments where it is missing", async () => {
  const read = async (lines: string[]) => languagesOf(await collect(readJsonl(lines)));
  const sentences = parseConllu(MIXED);
  expect(await read(sentences.map((own) => formatJsonl({ ...own, comments: [] })))).toEqual(LANGUAGES);
  expect(await read(sentences.map((own) => formatJsonl({ ...own, language: undefined })))).toEqual(LANGUAGES);
});

test("a language ends with its file when files are joined", async () => {
  const files = [conllu("a", "# language = de"), conllu("b")].map(async function* (text) {
    yield* parseConllu(text);
  });
  const joined = await collect(encodeSentences(joinFiles(files, () => {})));
  expect(languagesOf(parseConllu(joined.join("")))).toEqual(["de", undefined]);
});

test("a search counts by language across batches, though the sentences that state it do not match", async () => {
  const run = (...comments: string[]): string => conllu("first", ...comments) + conllu("word").repeat(5000);
  const text = run("# language = de") + run("# language = fr") + run("# newdoc");
  const counts = await search(text, { pattern: "{word:word}", countBy: ["language"] });
  expect(counts).toBe("language\tcount\tpercent\n_\t5000\t33.33\nde\t5000\t33.33\nfr\t5000\t33.33\n");
});

test("a search takes the language and the document of a parsed sentence from its fields", async () => {
  async function* parse(): ReturnType<Parse> {
    yield { ...parseConllu(conllu("a"))[0], language: "nl", document: { id: 7, meta: { year: 1900 } } };
  }
  const counts = await search("Het regent.", { countBy: ["language", "document", "meta.year"] }, parse);
  expect(counts.split("\n")[1]).toBe("nl\t7\t1900\t1\t100");
});

test("sentences that are found or selected keep their language out of context", async () => {
  const found = parseConllu(await search(MIXED, { pattern: "{word:/[cef]/}", format: "conllu" }));
  expect(languagesOf(found)).toEqual(["pt-BR", "fr", undefined]);
  const [chosen] = await mostWorthCorrecting([parseConllu(MIXED)[2]], 1);
  expect(chosen.comments).toContain("# language = pt-BR");
});

test("raw text among the parsed sentences of JSON Lines is parsed", async () => {
  async function* parse(): ReturnType<Parse> {
    yield* parseConllu(conllu("raw"));
  }
  const lines = `${formatJsonl(parseConllu(conllu("given"))[0])}{"text":"raw"}\n`;
  expect(await search(lines, { countBy: ["form"] }, parse)).toContain("given\t1\t50\nraw\t1\t50");
});
