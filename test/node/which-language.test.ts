import { EventEmitter, once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { corpusStatus, submitCorpus } from "../../src/entries/corpus.ts";
import { loadParser, parseConllu } from "../../src/entries/index.ts";
import { nodeHost } from "../../src/node/host.ts";
import { createModelLoader, parserOf, pipelineOf, startThreads } from "../../src/node/parsing.ts";
import { serve } from "../../src/server/server.ts";
import { rootward } from "../cli/run.ts";
import { collect, formsOf, written } from "../english.ts";
import { ENGLISH, FRENCH, GERMAN, HUNGARIAN, POLISH, SAMPLES } from "./samples.ts";
import { scratch } from "./scratch.ts";

async function withNotices(model?) {
  const notices = [];
  return { notices, parser: await loadParser(model, { onNotice: (notice) => notices.push(notice) }) };
}

const { parser: unnamed } = await withNotices();
const { parser: auto, notices: autoNotices } = await withNotices("auto");
const [german, english] = [await loadParser("de", { onNotice() {} }), await loadParser("en", { onNotice() {} })];
afterAll(() => Promise.all([unnamed.close(), auto.close()]));

const paragraphs = (...texts) => texts.join("\n\n");
const languagesOf = (sentences) => sentences.map(({ language }) => language);
const commentedIn = (sentences) =>
  sentences.flatMap(({ comments }) => comments.flatMap((comment) => /^# language = (.*)/.exec(comment)?.[1] ?? []));
const treesOf = (sentences) => sentences.map(({ words }) => words);
const tagsOf = ({ words }) => words.map(({ xpos }) => xpos).join();

describe.each([
  ["no model", unnamed, Object.keys(SAMPLES).slice(1)],
  ["auto", auto, Object.keys(SAMPLES)],
])("with %s", (_name, parser, commented) => {
  test("each document gets what its own model gives, and says which", async () => {
    const documents = Object.values(SAMPLES).map(([text]) => ({ text }));
    const sentences = await collect(parser.parseStream(documents, { threads: 1 }));
    expect([languagesOf(sentences), commentedIn(sentences)]).toEqual([Object.keys(SAMPLES), commented]);
    expect(treesOf(parser.parse(GERMAN).sentences)).toEqual(treesOf(german.parse(GERMAN).sentences));
    const conllu = (await collect(parser.parseToConllu(documents, { threads: 1 }))).join("");
    expect(conllu).toBe(await written(sentences));
  });

  test("a short paragraph follows the one before it, or at the start the one after it", async () => {
    const text = paragraphs("Kapitel 1", GERMAN, "OK.", ENGLISH, "OK.", FRENCH, "12");
    const { sentences } = parser.parse(text);
    expect(languagesOf(sentences)).toEqual(["de", "de", "de", "en", "en", "fr", "fr"]);
    expect(commentedIn(sentences)).toEqual(["de", "en", "fr"]);
    expect(languagesOf(parseConllu(await written(sentences)))).toEqual(languagesOf(sentences));
  });

  test("short paragraphs with no longer one are judged together", () => {
    const text = paragraphs("Guten Morgen.", "Wie geht es?", "Danke, sehr gut.");
    expect(new Set(languagesOf(parser.parse(text).sentences))).toEqual(new Set(["de"]));
  });

  test.each([" ", "\n"])("a paragraph is cut where its language changes, after %j", async (space) => {
    const text = `${`${ENGLISH}${space}`.repeat(42)}${`${GERMAN}${space}`.repeat(12)}${`${ENGLISH}${space}`.repeat(12)}`;
    const { sentences } = parser.parse(text);
    expect(languagesOf(sentences)).toEqual([...Array(42).fill("en"), ...Array(12).fill("de"), ...Array(12).fill("en")]);
    expect(sentences.at(-1).comments).toContain("# sent_id = 1-1-66");
    expect(await written(sentences, "text")).toBe(text);
  });

  test("a stated language wins, whether in a comment or in a field", async () => {
    const [sentence] = parser.segment(GERMAN).sentences;
    const comments = sentence.comments.map((comment) => comment.replace("language = de", "language = en"));
    const stated = parser.annotate([{ ...sentence, comments }, GERMAN.split(" ")]);
    expect(stated.map(tagsOf)).toEqual(english.annotate([sentence, GERMAN.split(" ")]).map(tagsOf));
    const documents = ["de-AT", "French", "Deutsch", "pt_BR", "Python", ""].map((Language) => ({
      text: ENGLISH,
      meta: { Language },
    }));
    expect(languagesOf(await collect(parser.parseStream(documents)))).toEqual(["de", "fr", "de", "pt", "en", "en"]);
  });
});

test("a very long paragraph keeps its language, and names it once", async () => {
  const text = `${`${GERMAN} `.repeat(700)}\n\nOK.`;
  const { sentences } = auto.segment(text);
  expect([commentedIn(sentences), new Set(languagesOf(sentences))]).toEqual([["de"], new Set(["de"])]);
  expect(sentences.map(formsOf)).toEqual(german.segment(text).sentences.map(formsOf));
});

test("the detector reads the prose of markup and given words, and looks past addresses and numbers", () => {
  const html = `<html><head><style>${"body { color: red; margin: auto } ".repeat(60)}</style></head><p>${FRENCH}</p>`;
  expect(commentedIn(auto.parse(html, { from: "html" }).sentences)).toEqual(["fr"]);
  expect(auto.annotate([GERMAN.split(" ")])[0].words[0].xpos).toBe("ART");
  const links = "https://example.org/the/old/captain/sold/his/boat\n12 345 678\n\n".repeat(30);
  expect(commentedIn(auto.parse(links + GERMAN).sentences)).toEqual(["de"]);
  expect([formsOf(auto.parse("12 + 7").sentences[0]), autoNotices]).toEqual([["12", "+", "7"], []]);
});

test.each([
  "Universidad Nacional Autónoma de México",
  "We ate coq au vin and crème brûlée at Chez Marcel.",
  "npm install rootward",
  "Ciao!",
])("names, loan words and scraps stay English: %s", (text) => {
  expect(languagesOf(unnamed.parse(text).sentences)).toEqual(["en"]);
});

test("common English is answered at once, though it is too short to tell", async () => {
  const answers = new EventEmitter();
  async function* chat() {
    yield "It works.\n\n";
    await once(answers, "sentence");
  }
  const texts = [];
  for await (const { text } of unnamed.parseStream(chat())) answers.emit("sentence", texts.push(text));
  expect(texts).toEqual(["It works."]);
});

describe("a language without a model", () => {
  test("gets UD's analysis of foreign text under its own name, and one notice", async () => {
    const { parser, notices } = await withNotices();
    for (const _time of [1, 2]) {
      const [, hungarian] = parser.parse(paragraphs(ENGLISH, `"${HUNGARIAN}"`)).sentences;
      expect([hungarian.language, commentedIn([hungarian])]).toEqual(["hu", ["hu"]]);
      const rows = hungarian.words.map(({ upos, feats, head, deprel }) => [upos, feats, head, deprel]);
      expect(rows.slice(0, 3)).toEqual([
        ["PUNCT", {}, 2, "punct"],
        ["X", { Foreign: "Yes" }, 0, "root"],
        ["X", { Foreign: "Yes" }, 2, "flat"],
      ]);
    }
    expect(notices).toEqual([expect.stringMatching(/Hungarian.*no ready model.*train/)]);
  });

  test("is an error if the input has nothing else, unless faults are to be kept", async () => {
    expect(() => auto.parse(POLISH)).toThrow(expect.objectContaining({ code: "UNSUPPORTED_LANGUAGE" }));
    const refused = await rootward(["parse"], paragraphs(HUNGARIAN, "1999", HUNGARIAN));
    expect(refused).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(/^The text is in Hungarian.*\n$/) });
    expect((await rootward(["parse", "--on-error", "keep"], HUNGARIAN)).stdout).toContain("Foreign=Yes");
  });

  test("is not taken for its neighbour if the detector does not know it", () => {
    const welsh = "Mae'r fferi yn gadael am hanner dydd ac yn dychwelyd gyda'r nos ar ôl i'r haul fachlud.";
    const kyrgyz = "Карыган капитан жазында кайыгын сатып жиберди, анткени сүзүүгө күчү калган жок эле.";
    for (const text of [welsh, kyrgyz]) expect(unnamed.parse(text).sentences[0].language).toBe("und");
  });

  test("keeps the heads that it was told to keep, and is never chosen for correction", async () => {
    const [sentence] = english.segment(POLISH).sentences;
    Object.assign(sentence.words[2], { head: 0, deprel: "root" });
    Object.assign(sentence.words[0], { head: 2, deprel: "amod" });
    const [, { words }] = unnamed.annotate([ENGLISH.split(" "), { ...sentence, language: "pl" }], {
      keep: ["head", "deprel"],
    });
    expect(words.slice(0, 4).map(({ head, deprel }) => `${head}:${deprel}`)).toEqual([
      "2:amod",
      "3:flat",
      "0:root",
      "3:flat",
    ]);
    const { stdout } = await rootward(["select", "--count", "2"], paragraphs(POLISH, ENGLISH));
    expect(stdout.match(/(?<=^# text = ).*/gm)).toEqual([ENGLISH]);
  });
});

describe("a model that was named", () => {
  test.each(["\n\n", "\n", " "])(
    "is obeyed, with one warning, however late the other text comes after %j",
    async (space) => {
      const text = [...Array(50).fill(ENGLISH), ...Array(9).fill(GERMAN), ...Array(9).fill(FRENCH)].join(space);
      const { status, stdout, stderr } = await rootward(["parse", "--model", "en"], text);
      expect([status, /# language|VVFIN/.test(stdout)]).toEqual([0, false]);
      expect(stderr).toMatch(/^Warning: The text seems to be German, .* English\. Use --model de,[^\n]*\n$/);
    },
  );

  test("is told if there is no model for the text, but lets names and scraps be", async () => {
    const { parser, notices } = await withNotices("de");
    for (const text of [
      "Danke.",
      "Universidad Nacional Autónoma de México",
      "https://example.org/the/old/captain/sold/it",
    ])
      expect(languagesOf(parser.parse(text).sentences)).toEqual(["de"]);
    expect(notices).toEqual([]);
    parser.annotate([POLISH.split(" ")]);
    expect(notices).toEqual([expect.stringMatching(/Polish.*only a large model.*`model` pl/)]);
  });
});

test("the commands obey a table's column, choose anew in each file, and count by language", async () => {
  const path = scratch({
    "rows.csv": `text,language\n${GERMAN},\nExcellent service,fr\n${GERMAN},nl\n`,
    "a.txt": `${GERMAN} ${GERMAN.replace("Boot", "Haus")}`,
    "b.txt": FRENCH,
  });
  const codesOf = async (...args) => (await rootward(args)).stdout.match(/(?<=# language = )../g);
  const files = [path("a.txt"), path("b.txt")];
  expect(await codesOf("parse", path("rows.csv"))).toEqual(["de", "fr", "nl"]);
  expect(await codesOf("parse", "--from", "horizontal", ...files)).toEqual(["de", "fr"]);
  const selected = parseConllu((await rootward(["select", "--count", "3", ...files])).stdout);
  expect(languagesOf(selected).sort()).toEqual(["de", "de", "fr"]);
  const counted = await rootward(["search", "{$}", "--count-by", "language"], paragraphs(ENGLISH, GERMAN, GERMAN));
  expect(counted.stdout).toMatch(/^de\t2\t.*\nen\t1\t/m);
});

test("the server chooses for a request that names no model, warns in its answer, and never mixes requests", async () => {
  const server = await serve({ port: 0, threads: 1 });
  try {
    const post = async (body) =>
      (await fetch(`${server.url}/parse`, { method: "POST", body: JSON.stringify(body) })).json();
    const { models, default_model } = await (await fetch(`${server.url}/models`)).json();
    expect([Object.keys(models).length, default_model]).toEqual([13, "english-ewt"]);
    for (const model of [undefined, "de", "German", "german-gsd-ud-2.15-241121"])
      expect(await post({ text: GERMAN, model })).toMatchObject({
        model: "german-gsd",
        sentences: [{ language: "de" }],
      });
    const texts = [GERMAN, ENGLISH, GERMAN, ENGLISH];
    const answers = await Promise.all(texts.map((text) => post({ sentences: [text.split(" ")], model: "auto" })));
    expect(answers.map(({ sentences }) => sentences[0].words[0].xpos)).toEqual(["ART", "DT", "ART", "DT"]);
    for (const _time of [1, 2])
      expect((await post({ text: GERMAN, model: "en" })).warnings).toEqual([expect.stringContaining("German")]);
    expect((await post({ text: HUNGARIAN })).error.code).toBe("UNSUPPORTED_LANGUAGE");
    const body = new URLSearchParams({ data: paragraphs(ENGLISH, HUNGARIAN), tokenizer: "", tagger: "", parser: "" });
    const { warnings, result } = await (await fetch(`${server.url}/process`, { method: "POST", body })).json();
    expect([warnings, result]).toEqual([
      [expect.stringContaining("Hungarian")],
      expect.stringContaining("language = hu"),
    ]);
    const html = `<p>${GERMAN}</p><!--${" ".repeat(30_000)}--><p>${ENGLISH}</p>`;
    expect(await post({ text: html, from: "html" })).toEqual({
      model: "auto",
      ...unnamed.parse(html, { from: "html" }),
    });
  } finally {
    await server.close();
  }
});

describe("a text of mixed languages gives the same bytes", () => {
  const paragraph = fc.oneof(
    fc.constantFrom("OK.", "Ja.", "Chapter 1", "It works.", "1999", "Merci beaucoup."),
    fc.constantFrom(ENGLISH, GERMAN, FRENCH, HUNGARIAN),
    fc.constantFrom(ENGLISH, GERMAN).map((text) => `${text}\n${text}`),
    fc.constant(`${`${ENGLISH} `.repeat(7)}${`${GERMAN} `.repeat(7)}`),
  );
  const mixed = fc
    .array(fc.tuple(paragraph, fc.constantFrom("\n\n", "\n\n\n", "\r\n\r\n", "\n \n")), { minLength: 8, maxLength: 14 })
    .map((parts) => `${parts.flat().join("")}${GERMAN}\n`);
  const conlluOf = async (parser, source, options) => (await collect(parser.parseToConllu(source, options))).join("");

  /** Each cut comes with whether the source then falls silent for longer than the parser waits. */
  async function* inChunks(text, cuts) {
    const ends = cuts.map(([at, pauses]) => [at % text.length, pauses]).sort(([a], [b]) => a - b);
    let start = 0;
    for (const [end, pauses] of ends) {
      yield text.slice(start, end);
      if (pauses) await sleep(170);
      start = end;
    }
    yield text.slice(start);
  }

  test("whatever the chunks, pauses and threads", async () => {
    // Threads would start by themselves only for a long input, so these parsers are handed theirs.
    const threads = startThreads(nodeHost, 2);
    onTestFinished(threads.close);
    const load = createModelLoader();
    const threaded = async (model) => parserOf(pipelineOf(await load(model), { threads }));
    const cuts = fc.array(fc.tuple(fc.nat(), fc.constantFrom(true, false, false)), { minLength: 3, maxLength: 8 });
    const property = fc.asyncProperty(
      mixed,
      cuts,
      fc.boolean(),
      fc.constantFrom("text", "lines"),
      async (text, own, isAuto, from) => {
        const parser = isAuto ? auto : unnamed;
        const whole = await written(parser.parse(text, { from }).sentences);
        const atBreaks = [...text.matchAll(/\n\n/g)].slice(0, 2).map(({ index }) => [index + 2, true]);
        const chunks = () => inChunks(text, [...own, ...atBreaks]);
        const onThreads = await threaded(isAuto ? "auto" : undefined);
        const sources = [conlluOf(parser, chunks(), { from, threads: 1 }), conlluOf(onThreads, chunks(), { from })];
        expect(await Promise.all(sources)).toEqual([whole, whole]);
      },
    );
    await fc.assert(property, { seed: 27, numRuns: 5, endOnFailure: true });
  });

  test.each([undefined, "auto"])("whatever the size of a shard, with the model %s", async (model) => {
    const texts = fc.sample(mixed, { seed: 27, numRuns: 6 });
    const given = await written(
      english.segment(texts[0]).sentences.map(({ language: _language, ...sentence }) => sentence),
    );
    const path = scratch({
      ...Object.fromEntries(texts.map((text, at) => [`${at}.txt`, text])),
      "given.conllu": given,
    });
    const names = [...texts.keys()].map((at) => `${at}.txt`).concat("given.conllu");
    const parser = model ? auto : unnamed;
    const expected = await Promise.all(
      texts.map((text, at) => conlluOf(parser, [{ text, id: `${at}.txt` }], { threads: 1 })),
    );
    expected.push(await conlluOf(parser, parseConllu(given), { threads: 1 }));
    for (const shardBytes of [1, 300]) {
      const out = path(`out${shardBytes}`);
      await submitCorpus(
        names.map((name) => path(name)),
        { out, model, shardBytes, threads: 1 },
      );
      expect(names.map((name) => readFileSync(`${out}/${name.replace(".txt", ".conllu")}`, "utf8"))).toEqual(expected);
      expect((await corpusStatus({ out })).corpora[0].shards.total).toBeGreaterThan(names.length + 3);
    }
  });
});

test("a corpus refuses a file that is all foreign, however it is cut, and another choice of model", async () => {
  const path = scratch({ "hu.txt": `${HUNGARIAN}\n\n`.repeat(4), "en.txt": ENGLISH });
  const [faults, out] = [[], path("out")];
  const onShard = ({ fault }) => fault && faults.push(fault.code);
  await submitCorpus([path("hu.txt"), path("en.txt")], { out, shardBytes: 100, threads: 1 }, { onShard });
  expect(faults).toEqual(["UNSUPPORTED_LANGUAGE"]);
  await expect(submitCorpus([path("en.txt")], { out, model: "en" })).rejects.toThrow("begun with another model");

  // The first release with languages stored one hash, that of English, for a run that named no model.
  const { otherModelsHash: _hash, ...settings } = JSON.parse(readFileSync(`${out}/.rootward/settings.json`, "utf8"));
  writeFileSync(`${out}/.rootward/settings.json`, JSON.stringify(settings));
  rmSync(`${out}/en.conllu`);
  expect(await submitCorpus([path("en.txt")], { out, threads: 1 })).toEqual({ queued: 0, failed: 0 });
  expect(readFileSync(`${out}/en.conllu`, "utf8")).toContain("captain");
});

test("options that cannot apply are refused", () => {
  const refused = (call) => expect(call).toThrow(/does not apply/);
  refused(() => english.annotate([["It", "works"]], { from: "html" }));
  refused(() => english.annotate([["It", "works"]], { ranges: true }));
  refused(() => english.parse("It works.", { elements: ["p"] }));
  refused(() => english.parse("It works.", { from: "markdown", dehyphenate: true }));
  refused(() => english.parse("It works.", { keep: ["upos"] }));
});

test("markup that gives no words says why", async () => {
  const { status, stdout, stderr } = await rootward(["parse", "--from", "markdown"], "    All of this is code.\n");
  expect([status, stdout, stderr]).toEqual([0, "", expect.stringMatching(/gives no words.*indent/)]);
});
