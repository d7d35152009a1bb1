// Scores the large models from raw text. `--write` puts the scores on the test sets into models/large/scores.json.
// Usage: npx tsx experiments/large/score.ts DATA [CODE...] [--split dev|test] [--write]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadParser } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";
import { treesIn } from "../languages/files.ts";
import { entityF1, invalidPercent, recordScores, scoresOf, written } from "../languages/scoring.ts";
import { LANGUAGES } from "./languages.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: "string", default: "test" }, write: { type: "boolean" } },
});
const [data, ...chosen] = positionals;
if (flags.write && flags.split !== "test") throw new Error("--write takes the test sets.");

for (const code of chosen.length > 0 ? chosen : Object.keys(LANGUAGES)) {
  const { folder, entities } = LANGUAGES[code];
  const gold = treesIn(join(data, folder, `${flags.split}.conllu.gz`));
  const parser = await loadParser(code, { large: true, onNotice() {} });
  const { sentences } = parser.parse(await written(gold, "text"));
  const own = {
    ...scoresOf(gold, sentences),
    ...(entities && { Entities: await entityF1(parser, join(data, "entities", code, `${flags.split}.iob2.gz`)) }),
  };
  console.log(code, JSON.stringify({ ...own, "% invalid at level 3": await invalidPercent(code, sentences) }));
  if (flags.write) recordScores(packagePath("models", "large", "scores.json"), code, own);
  await parser.close();
}
