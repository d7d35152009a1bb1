// Scores the ready models from raw text. `--write` puts the scores on the test sets into models/scores.json.
// Usage: npx tsx experiments/languages/score.ts DATA [CODE[=MODEL]...] [--split dev|test] [--write]
// ROOTWARD_PYTHON names a Python that has udtools.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { evaluate } from "../../src/entries/evaluate.ts";
import { loadParser, type Sentence } from "../../src/entries/index.ts";
import { SMALL_MODELS } from "../../src/node/languages/ready-models.ts";
import { packagePath } from "../../src/node/package.ts";
import { treesIn } from "./files.ts";
import { LANGUAGES } from "./languages.ts";
import { invalidPercent, rounded, scoresOf, written } from "./scoring.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: "string", default: "test" }, write: { type: "boolean" } },
});
const [data, ...chosen] = positionals;
if (flags.write && (chosen.length > 0 || flags.split !== "test")) throw new Error("--write takes every test set.");

const scores: Record<string, Record<string, number>> = {};
for (const wanted of chosen.length > 0 ? chosen : SMALL_MODELS.map(({ code }) => code)) {
  const [code, model = code] = wanted.split("=");
  const { dev, relabel } = LANGUAGES[code];
  const gold = treesIn(join(data, dev.replace("/dev.", `/${flags.split}.`)));
  const [parser, text] = [await loadParser(model), await written(gold, "text")];
  const { sentences } = parser.parse(text);
  const lasOf = (system: Sentence[]): number => rounded(evaluate(gold, system).metrics.LAS.f1);
  scores[code] = scoresOf(gold, sentences);
  const further = {
    "LAS at order 2": lasOf(parser.parse(text, { order: 2 }).sentences),
    "LAS with gold words": lasOf(parser.annotate(gold)),
    ...(relabel && { "LAS on relabelled trees": rounded(evaluate(gold.map(relabel), sentences).metrics.LAS.f1) }),
    "% invalid at level 3": await invalidPercent(code, sentences),
  };
  console.log(code, JSON.stringify({ ...scores[code], ...further }));
}
if (flags.write) writeFileSync(packagePath("models", "scores.json"), `${JSON.stringify(scores, null, 2)}\n`);
