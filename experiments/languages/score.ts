// Scores the ready models from raw text. `--write` puts the scores on the test sets into models/scores.json.
// Usage: npx tsx experiments/languages/score.ts DATA [CODE[=MODEL]...] [--split dev|test] [--write]
// ROOTWARD_PYTHON names a Python that has udtools.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { evaluate } from "../../src/entries/evaluate.ts";
import { encodeSentences, loadParser, type Sentence } from "../../src/entries/index.ts";
import { SMALL_MODELS } from "../../src/node/languages/ready-models.ts";
import { packagePath } from "../../src/node/package.ts";
import { LANGUAGES } from "./languages.ts";
import { treesIn } from "./text.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: "string", default: "test" }, write: { type: "boolean" } },
});
const [data, ...chosen] = positionals;
if (flags.write && (chosen.length > 0 || flags.split !== "test")) throw new Error("--write takes every test set.");

const MEASURES = ["Words", "Sentences", "UPOS", "UFeats", "Lemmas", "UAS", "LAS"] as const;
const rounded = (percent: number): number => Math.round(100 * percent) / 100;

async function written(sentences: Sentence[], format: "text" | "conllu"): Promise<string> {
  let text = "";
  for await (const part of encodeSentences(sentences, { format })) text += part;
  return text;
}

async function invalidPercent(code: string, sentences: Sentence[]): Promise<number> {
  const command = [packagePath("bench", "everyday-validator.py"), code, "3"];
  const input = await written(sentences, "conllu");
  return (100 * Number(execFileSync(process.env.ROOTWARD_PYTHON ?? "python3", command, { input }))) / sentences.length;
}

const scores: Record<string, Record<string, number>> = {};
for (const wanted of chosen.length > 0 ? chosen : SMALL_MODELS.map(({ code }) => code)) {
  const [code, model = code] = wanted.split("=");
  const { dev, relabel } = LANGUAGES[code];
  const gold = treesIn(join(data, dev.replace("/dev.", `/${flags.split}.`)));
  const [parser, text] = [await loadParser(model), await written(gold, "text")];
  const { sentences } = parser.parse(text);
  const { metrics } = evaluate(gold, sentences);
  const lasOf = (system: Sentence[]): number => rounded(evaluate(gold, system).metrics.LAS.f1);
  scores[code] = Object.fromEntries(MEASURES.map((measure) => [measure, rounded(metrics[measure].f1)]));
  const further = {
    "LAS at order 2": lasOf(parser.parse(text, { order: 2 }).sentences),
    "LAS with gold words": lasOf(parser.annotate(gold)),
    ...(relabel && { "LAS on relabelled trees": rounded(evaluate(gold.map(relabel), sentences).metrics.LAS.f1) }),
    "% invalid at level 3": rounded(await invalidPercent(code, sentences)),
  };
  console.log(code, JSON.stringify({ ...scores[code], ...further }));
}
if (flags.write) writeFileSync(packagePath("models", "scores.json"), `${JSON.stringify(scores, null, 2)}\n`);
