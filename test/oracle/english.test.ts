// The bundled model against the official validator and the dev set.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/entries/evaluate.ts";
import { readSentences } from "../../src/node/read-files.ts";
import { run } from "../cli/run.ts";
import { collect, english, written } from "../english.ts";
import { scratch } from "../node/scratch.ts";
import { dataPath, lacks, runPython } from "./environment.ts";

const validate = (file) =>
  runPython(["-c", "import sys; from udtools.cli import main; sys.exit(main())", "--lang", "en", "--level", "2", file]);

describe.skipIf(lacks({ data: ["ud-current/en_ewt", "../inputs"], modules: ["udtools"] }))("the bundled model", () => {
  test("parses the dev set's raw text well, and validly", async () => {
    const gold = await collect(readSentences(dataPath("ud-current/en_ewt/dev.conllu.gz")));
    const { sentences } = english.parse(await written(gold, "text"));
    const { metrics } = evaluate(gold, sentences);
    const floors = { Words: 99, Sentences: 90, UPOS: 96, Lemmas: 97, LAS: 88.3 };
    for (const [metric, floor] of Object.entries(floors)) expect(metrics[metric].f1, metric).toBeGreaterThan(floor);
    const file = scratch()("dev.conllu");
    writeFileSync(file, await written(sentences));
    expect(() => validate(file)).not.toThrow();
    const countInvalid = fileURLToPath(new URL("../../bench/everyday-validator.py", import.meta.url));
    expect(Number(runPython([countInvalid, "en"], readFileSync(file, "utf8")))).toBeLessThan(sentences.length / 100);
  });

  test("gives valid CoNLL-U for awkward texts, and then each text back", () => {
    const path = scratch({ "bad.jsonl": '{"text": "One.", "k": "a\\tb"}\n{oops\n{"text": "Two."}' });
    const texts = readdirSync(dataPath("../inputs")).flatMap((name) =>
      name.endsWith(".txt") ? dataPath("../inputs", name) : [],
    );
    run([
      "parse",
      ...texts,
      path("bad.jsonl"),
      "--on-error",
      "keep",
      "--ranges",
      "--confidence",
      "-o",
      path("all.conllu"),
    ]);
    expect(() => validate(path("all.conllu"))).not.toThrow();
    expect(texts.length).toBeGreaterThan(5);
    for (const text of texts)
      expect(run(["convert", "--to", "text"], run(["parse", text]).stdout).stdout).toBe(readFileSync(text, "utf8"));
  });
});
