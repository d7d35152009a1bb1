import { spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadParser } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";
import { cli, rootward } from "../cli/run.ts";
import { formsOf } from "../english.ts";
import { FRENCH, SAMPLES } from "./samples.ts";
import { scratch } from "./scratch.ts";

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

  test("`models` lists each small one with its file's size", async () => {
    const models = JSON.parse((await rootward(["models", "--json"])).stdout).filter(({ large }) => !large);
    expect(models.map(({ code }) => code).sort()).toEqual(Object.keys(SAMPLES).sort());
    for (const { name, code, size, scores } of models) {
      expect(size).toBe(statSync(packagePath("models", `${name}.safetensors`)).size);
      if (code !== "en") expect(size, name).toBeLessThanOrEqual(6_000_000);
      expect(scores.LAS).toBeLessThan(scores.UAS);
    }
    expect((await rootward(["models"])).stdout).toMatch(/^de +german +\d\.\d MB( +\d+\.\d){4} {2}CC BY-SA 4\.0$/m);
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
    await expect(loadParser("basque")).rejects.toThrow(/no ready model is called .basque.*de, /);
    expect(await rootward(["info", "auto"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("such as de"),
    });
  });

  test("a model that was left out is not listed, and is named when it is missed", () => {
    const path = scratch();
    for (const part of ["dist", "prebuilds", "package.json", "models/scores.json", "models/german.safetensors"])
      cpSync(packagePath(part), path(part), { recursive: true });
    symlinkSync(packagePath("node_modules"), path("node_modules"));
    const own = (input, ...args) => runIn(path(), args, input, path("dist/cli.js"));
    expect(JSON.parse(own("", "models", "--json").stdout).map(({ code }) => code)).toEqual(["de"]);
    expect(own(FRENCH, "parse", "--model", "fr").stderr).toContain("french has been left out");
    expect(own(FRENCH, "parse", "--model", "auto").stderr).toContain("French. Its model has been left out");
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
