// The large ready models themselves, whose transformers come from the hub.
import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/entries/evaluate.ts";
import { loadParser } from "../../src/entries/index.ts";
import { LARGE_MODELS } from "../../src/node/languages/ready-models.ts";
import { packagePath } from "../../src/node/package.ts";
import { readSentences } from "../../src/node/read-files.ts";
import { run } from "../cli/run.ts";
import { collect, written } from "../english.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

const FLOORS = [
  ["en", "ud-current/en_ewt", 88],
  ["de", "languages/de", 83],
  ["fi", "multilingual/fi", 83],
  ["he", "multilingual/he", 75],
];

test("every language has a large model, and together they take under 45 MB", () => {
  const listed = JSON.parse(run(["models", "--json"]).stdout).filter(({ large, scores }) => large && scores.LAS > 0);
  expect(listed.map(({ code }) => code)).toEqual(LARGE_MODELS.map(({ code }) => code));
  const sizes = readdirSync(packagePath("models", "large")).map(
    (name) => statSync(packagePath("models", "large", name)).size,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(45e6);
});

describe.skipIf(lacks({ data: FLOORS.map(([, folder]) => folder), modules: ["udtools"] }))("the large models", () => {
  test.each(FLOORS)("%s parses raw text well, and validly", async (code, folder, floor) => {
    const gold = (await collect(readSentences(dataPath(folder, "dev.conllu.gz")))).slice(0, 100);
    const parser = await loadParser(code, { large: true });
    const { sentences } = parser.parse(await written(gold, "text"));
    expect(evaluate(gold, sentences).metrics.LAS.f1).toBeGreaterThan(floor);
    const invalid = runPython([packagePath("bench", "everyday-validator.py"), code, "2"], await written(sentences));
    expect(Number(invalid)).toBe(0);
  });

  test("the command gives each paragraph its language's model, and finds entities", () => {
    const text =
      "Johnson & Johnson hired Mary Smith in Boston.\n\nWczoraj Anna Nowak pojechała pociągiem do Krakowa, żeby odwiedzić siostrę.\n";
    const { stdout } = run(["parse", "--model", "auto", "--large", "--entities", "--to", "jsonl"], text);
    const sentences = stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(
      sentences.map(({ language, entities }) => [language, ...entities.map(({ type, text }) => `${type} ${text}`)]),
    ).toEqual([
      ["en", "ORG Johnson & Johnson", "PER Mary Smith", "LOC Boston"],
      ["pl", "PER Anna Nowak", "LOC Krakowa"],
    ]);
  });
});
