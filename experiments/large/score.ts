// Scores the large models from raw text. `--write` puts the scores on the test sets into models/large/scores.json.
// Usage: npx tsx experiments/large/score.ts DATA [CODE...] [--split dev|test] [--write]
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadParser, type Parser } from "../../src/entries/index.ts";
import { readIob } from "../../src/formats/iob.ts";
import { LARGE_MODELS } from "../../src/node/languages/ready-models.ts";
import { packagePath } from "../../src/node/package.ts";
import { readText } from "../../src/node/read-files.ts";
import { withGuessedSpacing } from "../../src/train/segmenter/surface.ts";
import { spansOf } from "../../src/trees/entities.ts";
import { treesIn } from "../languages/files.ts";
import { invalidPercent, rounded, scoresOf, written } from "../languages/scoring.ts";
import { LANGUAGES } from "./languages.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { split: { type: "string", default: "test" }, write: { type: "boolean" } },
});
const [data, ...chosen] = positionals;
if (flags.write && flags.split !== "test") throw new Error("--write takes the test sets.");

/**
 * The model gets each sentence as a line of text, spaced as is usual, and finds the words itself. An entity is right
 * only if its type and both its ends are.
 */
async function entityF1(parser: Parser, file: string): Promise<number> {
  const wanted = new Set<string>();
  let text = "";
  for await (const { forms, tags } of readIob(readText(file), { file })) {
    const { spaced } = withGuessedSpacing({ forms, spaced: [], opensParagraph: false });
    const starts = forms.map((form, word) => {
      text += word > 0 && spaced[word - 1] ? ` ${form}` : form;
      return text.length - form.length;
    });
    for (const { type, first, end } of spansOf(tags))
      wanted.add(`${type} ${starts[first]} ${starts[end - 1] + forms[end - 1].length}`);
    text += "\n";
  }
  const found = parser
    .parse(text, { from: "lines", entities: true })
    .sentences.flatMap(({ entities = [] }) => entities);
  const right = found.filter(({ type, start, end }) => wanted.has(`${type} ${start} ${end}`));
  return rounded((200 * right.length) / (wanted.size + found.length));
}

function record(code: string, own: Record<string, number>): void {
  const path = packagePath("models", "large", "scores.json");
  const all = { ...(existsSync(path) && JSON.parse(readFileSync(path, "utf8"))), [code]: own };
  const inOrder = Object.fromEntries(LARGE_MODELS.map((model) => [model.code, all[model.code]]));
  writeFileSync(path, `${JSON.stringify(inOrder, null, 2)}\n`);
}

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
  if (flags.write) record(code, own);
  await parser.close();
}
