import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";
import { cli, run } from "../cli/run.ts";
import { collect, english, formsOf, written } from "../english.ts";
import { startServer } from "../server/start.ts";
import { scratch } from "./scratch.ts";

/** Each has its root and that word's subject. */
const SAMPLES = {
  en: ["The old captain sold his boat in the spring.", "sold", "captain"],
  de: ["Der alte Kapitän verkaufte sein Boot im Frühling.", "verkaufte", "Kapitän"],
  es: ["El viejo capitán vendió su barco en la primavera.", "vendió", "capitán"],
  fr: ["Le vieux capitaine a vendu son bateau au printemps.", "vendu", "capitaine"],
  it: ["Il vecchio capitano ha venduto la sua barca in primavera.", "venduto", "capitano"],
  nl: ["De oude kapitein verkocht zijn boot in het voorjaar.", "verkocht", "kapitein"],
  pt: ["O velho capitão vendeu o seu barco na primavera.", "vendeu", "capitão"],
  ru: ["Старый капитан продал свою лодку прошлой весной.", "продал", "капитан"],
  sv: ["Den gamle kaptenen sålde sin båt på våren.", "sålde", "kaptenen"],
  ja: ["船長は春に自分の船を売った。", "売っ", "船長"],
  ko: ["선장은 봄에 자신의 배를 팔았다.", "팔았다", "선장은"],
  zh: ["政府在春天出售了这些土地。", "出售", "政府"],
};
const [[ENGLISH], [GERMAN], [FRENCH]] = [SAMPLES.en, SAMPLES.de, SAMPLES.fr];
const POLISH = "Stary kapitan sprzedał swoją łódź wiosną, ponieważ nie miał już siły pływać.";

const languagesIn = (sentences) =>
  sentences.flatMap(({ comments }) => comments.flatMap((comment) => /^# language = (.*)/.exec(comment)?.[1] ?? []));
const treesOf = (sentences) => sentences.map(({ words }) => words);
const runIn = (cwd, args, input = "", command = cli) =>
  spawnSync(process.execPath, [command, ...args], { cwd, input, encoding: "utf8" });

async function withNotices(model) {
  const notices = [];
  return { notices, parser: await loadParser(model, { onNotice: (notice) => notices.push(notice) }) };
}

describe("the ready models", () => {
  test.each(Object.entries(SAMPLES))("%s finds who did it, at both orders", async (code, [text, verb, subject]) => {
    const { parser, notices } = await withNotices(code);
    for (const order of [1, 2]) {
      const [{ words }] = parser.parse(text, { order }).sentences;
      const root = words.find(({ head }) => head === 0);
      expect([root.form, words.find(({ head, deprel }) => head === root.id && deprel === "nsubj").form]).toEqual([
        verb,
        subject,
      ]);
    }
    expect([notices, parser.info.model.licence]).toEqual([[], "CC BY-SA 4.0"]);
  });

  test("`models` lists each with its file's size", () => {
    const models = JSON.parse(run(["models", "--json"]).stdout);
    expect(models.map(({ code }) => code).sort()).toEqual(Object.keys(SAMPLES).sort());
    for (const { name, code, size, scores } of models) {
      expect(size).toBe(statSync(packagePath("models", `${name}.safetensors`)).size);
      if (code !== "en") expect(size, name).toBeLessThanOrEqual(5_000_000);
      expect(scores.LAS).toBeLessThan(scores.UAS);
    }
    expect(run(["models"]).stdout).toMatch(/^de +german +\d\.\d MB( +\d+\.\d){4} {2}CC BY-SA 4\.0$/m);
  });

  test("codes and names are one model, but a file of that name comes first, and a folder does not", async () => {
    for (const name of ["DE", "deu", "de-AT", "de_CH", "German"])
      expect((await loadParser(name)).info.model.settings.language, name).toBe("de");
    const path = scratch();
    copyFileSync(packagePath("models", "swedish.safetensors"), path("de"));
    mkdirSync(path("fr"));
    const languageOf = (name) => JSON.parse(runIn(path(), ["info", name, "--json"]).stdout).model.settings.language;
    expect(["de", "german", "fr"].map(languageOf)).toEqual(["sv", "de", "fr"]);
  });

  test("an unknown language is told the known ones, and auto is refused where one model is needed", async () => {
    await expect(loadParser("polish")).rejects.toThrow(/no ready model is called .polish.*de, /);
    expect(run(["info", "auto"])).toMatchObject({ status: 2, stderr: expect.stringContaining("such as de") });
  });

  test("a model that was left out is not listed, and is named when it is missed", () => {
    const path = scratch();
    for (const part of ["dist", "prebuilds", "package.json", "models/scores.json", "models/german.safetensors"])
      cpSync(packagePath(part), path(part), { recursive: true });
    symlinkSync(packagePath("node_modules"), path("node_modules"));
    const own = (input, ...args) => runIn(path(), args, input, path("dist/cli.js"));
    expect(JSON.parse(own("", "models", "--json").stdout).map(({ code }) => code)).toEqual(["de"]);
    expect(own(FRENCH, "parse", "--model", "fr").stderr).toContain("french has been left out");
    expect(own(FRENCH, "parse", "--model", "auto").stderr).toContain("French, whose model is not installed");
  });
});

test.each(["Die Bürste sollte dringend gereinigt werden.", "Es gibt nur schlechte Kleidung.", "Er verliert Gewicht."])(
  "the last full stop is a word, whether or not white space follows: %s",
  async (text) => {
    const german = await loadParser("de");
    for (const end of ["", "\n"]) expect(formsOf(german.segment(text + end).sentences[0]).at(-1)).toBe(".");
  },
);

test("a full stop after a short Korean word ends its sentence, before a number too", async () => {
  const sentences = [
    "그는 작은 배를 샀다.",
    "1986년 그는 다시 섬으로 갔다.",
    "이곳은 조용한 면이다.",
    "당시 사람이 적었다.",
  ];
  expect((await loadParser("ko")).segment(sentences.join(" ")).sentences.map(({ text }) => text)).toEqual(sentences);
});

describe("auto", async () => {
  const { parser: auto, notices } = await withNotices("auto");
  const documents = Object.values(SAMPLES).map(([text]) => ({ text }));

  test("gives each document what its own model gives, and says which", async () => {
    const sentences = await collect(auto.parseStream(documents, { threads: 1 }));
    expect(languagesIn(sentences)).toEqual(Object.keys(SAMPLES));
    for (const [place, [code, [text]]] of Object.entries(SAMPLES).entries()) {
      const own = treesOf((await loadParser(code)).parse(text).sentences);
      expect(treesOf(auto.parse(text).sentences)).toEqual(own);
      expect(sentences[place].words.map(({ head }) => head)).toEqual(own[0].map(({ head }) => head));
    }
    const conllu = (await collect(auto.parseToConllu(documents, { threads: 1 }))).join("");
    expect(conllu).toBe(await written(sentences));
  });

  test("keeps to one model within a document, however it opens and however long its paragraphs are", async () => {
    const german = await loadParser("de");
    for (const text of [`Chapter 1\n\n${`${GERMAN}\n\n`.repeat(12)}${ENGLISH}`, `${`${GERMAN} `.repeat(700)}\n\nOK.`]) {
      const chunks = text.match(/.{1,30}/gs);
      const source = [
        { text: FRENCH },
        {
          text: (async function* () {
            yield* chunks;
          })(),
        },
        { text: ENGLISH },
      ];
      const sentences = await collect(auto.parseStream(source, { threads: 1 }));
      expect(languagesIn(sentences)).toEqual(["fr", "de", "en"]);
      const tagsOf = ({ words }) => words.map(({ xpos }) => xpos).join();
      expect(sentences.slice(1, -1).map(tagsOf)).toEqual(german.parse(text).sentences.map(tagsOf));
    }
  });

  test("reads the prose of markup, and the words of given sentences", () => {
    const html = `<html><head><style>${"body { color: red; margin: auto } ".repeat(60)}</style></head><p>${FRENCH}</p>`;
    expect(languagesIn(auto.parse(html, { from: "html" }).sentences)).toEqual(["fr"]);
    expect(auto.annotate([GERMAN.split(" ")])[0].words[0].xpos).toBe("ART");
  });

  test("obeys a language that the input states", () => {
    const [sentence] = auto.segment(GERMAN).sentences;
    const comments = sentence.comments.map((comment) => comment.replace("language = de", "language = en"));
    const stated = treesOf(auto.annotate([{ ...sentence, comments }]));
    expect(stated).toEqual(treesOf(english.annotate([sentence])));
    expect(stated).not.toEqual(treesOf(auto.annotate([sentence])));
  });

  test("looks past addresses and numbers at a document's start", () => {
    const links = "https://example.org/the/old/captain/sold/his/boat\n12 345 678\n\n".repeat(30);
    expect(languagesIn(auto.parse(links + GERMAN).sentences)).toEqual(["de"]);
  });

  test("chooses anew in each file of given words, and `select` keeps every sentence's language", () => {
    const path = scratch({ "a.txt": `${GERMAN} ${GERMAN.replace("Boot", "Haus")}`, "b.txt": FRENCH });
    const codesOf = (...args) =>
      runIn(path(), [...args, "--model", "auto", "a.txt", "b.txt"]).stdout.match(/(?<=language = )../g);
    expect(codesOf("parse", "--from", "horizontal")).toEqual(["de", "fr"]);
    expect(codesOf("select", "--count", "3").sort()).toEqual(["de", "de", "fr"]);
  });

  test("takes text with no letters, and warns once of a language that has no model", () => {
    expect(formsOf(auto.parse("12 + 7").sentences[0])).toEqual(["12", "+", "7"]);
    expect(notices).toEqual([]);
    for (const _time of [1, 2]) auto.parse(POLISH);
    expect(notices).toEqual([expect.stringContaining("Polish, for which there is no ready model")]);
  });

  test("works on the rows of a table, and in a corpus run", () => {
    const path = scratch({ "rows.csv": `text\n${GERMAN}\n${FRENCH}\n`, "a.txt": GERMAN });
    expect(run(["parse", "--model", "auto", path("rows.csv")]).stdout.match(/(?<=language = )../g)).toEqual([
      "de",
      "fr",
    ]);
    expect(
      runIn(path(), ["corpus", "submit", "a.txt", "--out", "out", "--model", "auto", "--threads", "1"]).status,
    ).toBe(0);
    expect(runIn(path(), ["search", "{xpos:VVFIN}", "out", "--to", "kwic"]).stdout).toContain("verkaufte");
  });
});

describe("text in another language", () => {
  test("gets one warning, which names the model, and is parsed all the same", () => {
    const path = scratch({ "a.txt": ENGLISH, "b.txt": GERMAN, "c.txt": FRENCH });
    const { status, stdout, stderr } = runIn(path(), ["parse", "a.txt", "b.txt", "c.txt"]);
    expect([status, stdout.match(/^# text/gm).length]).toEqual([0, 3]);
    expect(stderr).toMatch(/^Warning: The text seems to be German, .* English\. Use --model de,[^\n]*\n$/);
  });

  test("is told if there is no model for it, but names and scraps are let be", async () => {
    const { parser, notices } = await withNotices("de");
    for (const text of [
      "Danke.",
      "Universidad Nacional Autónoma de México",
      "https://example.org/the/old/captain/sold/it",
    ])
      parser.parse(text);
    expect(notices).toEqual([]);
    parser.annotate([POLISH.split(" ")]);
    expect(notices).toEqual([expect.stringMatching(/Polish.*no ready model/)]);
  });
});

test("the server offers every ready model, by UDPipe's names too, and never mixes the requests for auto", async () => {
  const server = await startServer();
  try {
    const post = async (body) =>
      (await fetch(`${server.url}/parse`, { method: "POST", body: JSON.stringify(body) })).json();
    const { models, default_model } = await (await fetch(`${server.url}/models`)).json();
    expect([Object.keys(models).length, default_model]).toEqual([13, "english-ewt"]);
    for (const model of ["de", "German", "german-gsd-ud-2.15-241121"])
      expect((await post({ text: GERMAN, model })).model).toBe("german-gsd");
    const texts = [GERMAN, ENGLISH, GERMAN, ENGLISH];
    const answers = await Promise.all(texts.map((text) => post({ sentences: [text.split(" ")], model: "auto" })));
    expect(answers.map(({ sentences }) => sentences[0].words[0].xpos)).toEqual(["ART", "DT", "ART", "DT"]);
  } finally {
    await server.stop();
  }
});

test.each([
  ["de", "Viele Tiere, z. B. Katzen, schlafen am Tag.", "z."],
  ["es", "Ayer hablé con la Sra. García en su casa.", "Sra."],
  ["nl", "Gisteren sprak ik met mevr. Jansen over het huis.", "mevr."],
])("in %s an abbreviation stays whole, and ends no sentence", async (code, text, abbreviation) => {
  expect((await loadParser(code)).segment(text).sentences.map(formsOf)).toEqual([
    expect.arrayContaining([abbreviation]),
  ]);
});

test.each([
  ["es", "Quiero decírtelo ahora.", "Quiero decir te lo ahora ."],
  ["fr", "As-tu le temps ? Appelle-moi demain.", "As -tu le temps ? Appelle -moi demain ."],
  ["it", "Voglio dirtelo adesso.", "Voglio dir te lo adesso ."],
])("in %s the pronouns that are written onto a verb are words", async (code, text, words) => {
  expect((await loadParser(code)).segment(text).sentences.flatMap(formsOf).join(" ")).toBe(words);
});
