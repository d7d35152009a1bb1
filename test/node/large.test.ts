// The large ready models, with toy ones in their place. Their transformers come from a hub on loopback.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { pack } from "../../experiments/large/pack.ts";
import { loadParser } from "../../src/entries/index.ts";
import { train } from "../../src/entries/train.ts";
import { createDetector } from "../../src/node/languages/detector.ts";
import { createModelLoader } from "../../src/node/languages/load.ts";
import { LARGE_MODELS, readyModelNamed } from "../../src/node/languages/ready-models.ts";
import { findModel } from "../../src/server/catalogue.ts";
import { serve } from "../../src/server/server.ts";
import { findIn } from "../../src/text/forms/known-words.ts";
import { rootward } from "../cli/run.ts";
import { tinyCheckpoint } from "../models/transformer/tiny-checkpoint.ts";
import { NO_SEGMENTER, TINY, toyConllu, toyTreebank } from "../toy-treebank.ts";
import { mockHub } from "./mock-hub.ts";
import { scratch } from "./scratch.ts";

const moved = vi.hoisted(() => ({ path: null }));
vi.mock("../../src/node/package.ts", async (original) => {
  const real = await original();
  const isMoved = (file) => /^models\/(?:large\/|.*safetensors)/.test(file);
  return {
    ...real,
    packagePath: (...parts) => (isMoved(parts.join("/")) ? moved.path : real.packagePath)(parts.join("/")),
  };
});

const path = scratch({}, afterAll);
const hub = await mockHub(tinyCheckpoint(), afterAll);
const SECOND = "b".repeat(40);
hub.commits[SECOND] = tinyCheckpoint();
moved.path = path;

function treebank(code, seed) {
  const inLanguage = (sentences) => {
    for (const word of sentences.flatMap(({ words }) => words)) {
      word.xpos = code === "tr" ? null : `${code}-${word.upos}`;
      word.lemma = `${word.form}-${code}`;
    }
    return sentences;
  };
  return { name: code, language: code, train: inLanguage(toyTreebank(30, seed)), dev: inLanguage(toyTreebank(3, 9)) };
}

/** Gives the test a cache of its own, which is empty unless it is the one that training filled. */
function useCache(name) {
  vi.stubEnv("HF_HOME", path(name));
  hub.requests.length = 0;
}

beforeAll(async () => {
  const { packagePath } = await vi.importActual("../../src/node/package.ts");
  mkdirSync(path("models/large"), { recursive: true });
  for (const name of ["english", "german"])
    writeFileSync(path(`models/${name}.safetensors`), readFileSync(packagePath("models", `${name}.safetensors`)));
  for (const name of ["HF_HUB_CACHE", "HF_HUB_OFFLINE", "HTTP_PROXY", "http_proxy"]) vi.stubEnv(name, "");
  vi.stubEnv("HF_ENDPOINT", hub.url);
  useCache("filled");

  const set = { ...TINY, ...NO_SEGMENTER, "transformer.rank": 4, rules: false, "lemmatizer.enabled": false };
  const run = { preset: "accurate", order: 1, threads: 1, maxBatches: 4, set };
  const others = [
    treebank("de", 2),
    treebank("pl", 3),
    treebank("tr", 4),
    { ...treebank("pl", 5), name: "tagged", language: "tr" },
  ];
  await train({ ...run, transformer: "owner/tiny", treebanks: [treebank("en", 1), ...others], out: path("shared") });
  await train({ ...run, transformer: `owner/tiny@${SECOND}`, treebanks: [treebank("en", 1)], out: path("english") });
  const wholes = new Map();
  for (const [seed, code] of ["en", "de", "pl", "tr"].entries()) {
    const segmenter = { enabled: seed > 1, batches: 2, size: 8 };
    const own = { refit: true, storage: "int8", "lemmatizer.enabled": true, segmenter };
    const init = path(code === "en" ? "english" : "shared");
    await train({ init, treebanks: [treebank(code, seed + 1)], threads: 1, out: path(code), set: own });
    wholes.set(
      LARGE_MODELS.find((model) => model.code === code),
      path(code),
    );
  }
  await pack(wholes);
  writeFileSync(path("models/large/scores.json"), JSON.stringify({ en: {}, de: {}, pl: { LAS: 12 }, tr: {} }));
}, 60_000);
afterAll(() => vi.unstubAllEnvs());

const quiet = { onNotice() {} };
const WORDS = toyTreebank(5, 7).map(({ words }) => words.map(({ form }) => form));
const POLISH = "Wczoraj poszedłem do sklepu, żeby kupić chleb i mleko dla całej rodziny.";
const GERMAN = "Die Fähre legt heute erst am Mittag ab, weil der Wind so stark ist.";

test("a language without a small model gets its large one, which parses as the whole model that it was packed from", async () => {
  useCache("filled");
  const [packed, whole] = [await loadParser("pl", quiet), await loadParser(path("pl"), quiet)];
  const options = { confidence: true };
  expect(packed.annotate(WORDS, options)).toEqual(whole.annotate(WORDS, options));
  expect(packed.parse(POLISH)).toEqual(whole.parse(POLISH));
  expect(readFileSync(path("models/large/polish.safetensors.gz")).length).toBeLessThan(readFileSync(path("pl")).length);
});

test("a large model splits and lemmatizes as its language's small one does, and has no column that its treebank lacks", async () => {
  useCache("filled");
  const [small, large] = [await loadParser("de"), await loadParser("de", { large: true })];
  expect([small, large].map(({ info }) => info.model.transformer?.name)).toEqual([undefined, "owner/tiny"]);
  expect(large.segment("Wir gehen z. B. zum Hafen. Er nicht.")).toEqual(
    small.segment("Wir gehen z. B. zum Hafen. Er nicht."),
  );
  const [given] = small.annotate([["Die", "Häuser"]]);
  expect(large.annotate([given], { keep: ["upos"] })[0].words[1].lemma).toBe("Haus");
  expect((await loadParser("tr")).info.model.columns).not.toContain("xpos");
});

test("a large model follows its small one when that is replaced by one with other tensors", async () => {
  useCache("filled");
  const [german, english] = ["german", "english"].map((name) => path(`models/${name}.safetensors`));
  const [kept, text] = [readFileSync(german), "I don't know. Wir gehen zum Hafen."];
  writeFileSync(german, readFileSync(english));
  onTestFinished(() => writeFileSync(german, kept));
  const formsOf = (parser) => parser.segment(text).sentences.map(({ words }) => words.map(({ form }) => form));
  expect(formsOf(await loadParser("de", { large: true }))).toEqual(formsOf(await loadParser("en")));
});

test("auto chooses among the large models, and those of one network share its weights", async () => {
  useCache("filled");
  const { sentences } = (await loadParser("auto", { large: true })).parse(`${POLISH}\n\n${GERMAN}`);
  const kinds = sentences.map(({ language, words }) => `${language} ${words[0].xpos.slice(0, 2)}`);
  expect([...new Set(kinds)]).toEqual(["pl pl", "de de"]);
  const { modelOf } = await createModelLoader({ large: true })("auto");
  const [de, pl, en] = ["de", "pl", "en"].map((code) => modelOf(code).shared.values.get("transformer.subwords"));
  expect([de === pl, de === en]).toEqual([true, false]);
});

test("nothing is downloaded unless a large model is asked for, and the error says how to get one", async () => {
  useCache("empty");
  for (const flags of [[], ["--model", "auto"]])
    expect((await rootward(["parse", ...flags], POLISH)).stderr).toMatch(
      /Polish has only a large model.* --model pl.* --large/,
    );
  expect((await rootward(["info", "pl"])).stdout).toContain("with adapters");
  const server = await serve({ port: 0, threads: 1 });
  const response = await fetch(`${server.url}/parse`, {
    method: "POST",
    body: JSON.stringify({ text: POLISH, model: "pl" }),
  });
  const unnamed = await fetch(`${server.url}/parse`, { method: "POST", body: JSON.stringify({ text: POLISH }) });
  expect(await unnamed.text()).toContain("Its operator can add one");
  await server.close();
  expect([response.status, hub.requests]).toEqual([400, []]);
});

test("offline, the error names the command that prepares a machine, and after that command all work", async () => {
  useCache("prepared");
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  expect((await rootward(["parse", "--model", "pl"], POLISH)).stderr).toContain("rootward models --download");
  vi.stubEnv("HF_HUB_OFFLINE", "");
  expect((await rootward(["models", "--download"])).stderr).toMatch(/owner\/tiny .*\(1 MB\) will now be downloaded/);
  expect(readdirSync(path("prepared/hub/models--owner--tiny/snapshots"))).toHaveLength(2);
  hub.requests.length = 0;
  const conllu = scratch({ "a.conllu": toyConllu(2) })("a.conllu");
  const commands = [
    ["parse", "--large"],
    ["search", "{}", "--large", "--count-by", "xpos"],
    ["select", "--count", "1", "--large"],
    ["check", conllu, "--model", "de", "--large"],
  ];
  for (const command of commands)
    expect((await rootward(command, GERMAN)).stdout, command[0]).toMatch(/de-[A-Z]|suspect/);
  expect(hub.requests).toEqual([]);
});

test("a download for some languages fetches only their transformer", async () => {
  useCache("partly");
  await rootward(["models", "--download", "pl", "German"]);
  expect(readdirSync(path("partly/hub/models--owner--tiny/snapshots"))).toEqual([hub.main]);
  expect((await rootward(["models", "--download", "elvish"])).stderr).toContain('No ready model is called "elvish"');
});

test("a large model is left out with its small one, and a copy of it says what it lacks", async () => {
  const [small, copy] = [path("models/german.safetensors"), scratch()("polish.safetensors.gz")];
  renameSync(small, path("aside"));
  onTestFinished(() => renameSync(path("aside"), small));
  expect((await rootward(["models"])).stdout).not.toContain("german");
  await expect(loadParser("de", { large: true })).rejects.toThrow(/left out.*german.safetensors back/);
  copyFileSync(path("models/large/polish.safetensors.gz"), copy);
  await expect(loadParser(copy)).rejects.toThrow(/borrows from .*shared.safetensors, which is missing/);
});

test.each([
  ["Scottish Gaelic", "gd"],
  ["low-saxon", "nds"],
  ["Norwegian Bokmål", "nb"],
  ["Norwegian Nynorsk", "nn"],
  ["Nigerian Pidgin", "pcm"],
  ["sr-Latn", "sr"],
  ["no", "nb"],
  ["ms", "id"],
])("%s names a model, in the library, the server and a column", (name, code) => {
  const offered = LARGE_MODELS.map((model) => ({ name: `${model.name}-${model.treebank}`, language: model.code }));
  const stated = createDetector({ own: "en" }).codeOf(name);
  const found = [readyModelNamed(name).code, findModel(offered, name).language, readyModelNamed(stated).code];
  expect(found).toEqual([code, code, code]);
});

test("a Serbian model hears Serbian in Latin letters as its own, and German as German", () => {
  const { evidenceIn } = createDetector({
    own: "sr",
    words: findIn(),
    wordsOfLanguage: () => undefined,
    hasModel: () => true,
  });
  const likely = (text) => evidenceIn(text)[0].candidates;
  expect(likely("Juče smo išli u pozorište, a posle predstave smo dugo šetali pored reke.")).toContain("sr");
  expect(likely("Gestern sind wir ins Theater gegangen und haben danach lange geredet.")).toEqual(["de"]);
});

test.each(["qqq", "hungarian"])("train with large refuses to start from %s", async (init) => {
  await expect(train({ init, large: true, train: [], out: path("none") })).rejects.toThrow(/such as de or hu/);
});

test("models lists a row for each model of each language", async () => {
  const rows = JSON.parse((await rootward(["models", "--json"])).stdout);
  expect(rows.map(({ code, large }) => `${code}${large ? "+" : ""}`)).toEqual(["en", "de", "en+", "de+", "pl+", "tr+"]);
  expect((await rootward(["models"])).stdout).toMatch(/pl +polish +large +12.0 /);
});

test("large is refused for a file", async () => {
  await expect(loadParser(path("pl"), { large: true })).rejects.toThrow(/`large` chooses among the ready models/);
});

test.each([
  ["its language's model", { init: "pl" }, "pl", /^pl-/],
  ["the shared network, for a language that has no model", { init: "hu" }, "hu", /^hu-/],
  ["the shared network, if no language is named", {}, null, /^hu-/],
])("train with large starts from %s", async (_, start, language, xpos) => {
  useCache("filled");
  const [{ train: trees, dev }, out] = [treebank(language ?? "hu", 6), scratch()("model.safetensors")];
  await train({ ...start, large: true, train: trees, dev, out, threads: 1, maxBatches: 2, set: NO_SEGMENTER });
  const parser = await loadParser(out, quiet);
  expect(parser.info.model).toMatchObject({ transformer: { revision: hub.main }, settings: { language } });
  for (const word of parser.annotate(WORDS).flatMap(({ words }) => words)) expect(word.xpos).toMatch(xpos);
});
