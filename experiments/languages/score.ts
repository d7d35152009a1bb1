// Scores the ready models from raw text. `--write` puts the scores on the test sets into models/scores.json.
// Usage: npx tsx experiments/languages/score.ts DATA [CODE[=MODEL]...] [--split dev|test] [--write]
// ROOTWARD_PYTHON names a Python that has udtools.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { evaluate } from "../../src/entries/evaluate.ts";
import { loadParser, type Sentence } from "../../src/entries/index.ts";
import { SMALL_MODELS } from "../../src/node/languages/ready-models.ts";
import { packagePath } from "../../src/node/package.ts";
import { ifThere, treesIn } from "./files.ts";
import { LANGUAGES } from "./languages.ts";
import { entityF1, invalidPercent, recordScores, rounded, scoresOf, written } from "./scoring.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: "string", default: "test" }, write: { type: "boolean" } },
});
const [data, ...chosen] = positionals;
if (flags.write && (flags.split !== "test" || chosen.some((wanted) => wanted.includes("="))))
  throw new Error("--write takes the ready models and the test sets.");

for (const wanted of chosen.length > 0 ? chosen : SMALL_MODELS.map(({ code }) => code)) {
  const [code, model = code] = wanted.split("=");
  const { dev, relabel } = LANGUAGES[code];
  const gold = treesIn(join(data, dev.replace("/dev.", `/${flags.split}.`)));
  const [parser, text] = [await loadParser(model), await written(gold, "text")];
  const { sentences } = parser.parse(text);
  const lasOf = (system: Sentence[]): number => rounded(evaluate(gold, system).metrics.LAS.f1);
  const scores = scoresOf(gold, sentences);
  const [tagged] = ifThere(join(data, "entities", code, `${flags.split}.iob2.gz`));
  if (tagged && parser.info.model.columns.includes("entities")) scores.Entities = await entityF1(parser, tagged);
  const further = {
    "LAS at order 2": lasOf(parser.parse(text, { order: 2 }).sentences),
    "LAS with gold words": lasOf(parser.annotate(gold)),
    ...(relabel && { "LAS on relabelled trees": rounded(evaluate(gold.map(relabel), sentences).metrics.LAS.f1) }),
    "% invalid at level 3": await invalidPercent(code, sentences),
  };
  console.log(code, JSON.stringify({ ...scores, ...further }));
  if (flags.write) recordScores(packagePath("models", "scores.json"), code, scores);
}
