// Makes the models of models/. Stop it at any time: the same command goes on from where it was.
// Usage: npx tsx experiments/languages/recipe.ts DATA WORK [CODE...] [--words N] [--batches N] [--fine-tune]
// [--start MODEL] [--threads N] [--transformer NAME] [--wordnet FOLDER] [--from STEP] [--until STEP]
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { LANGUAGES } from "./languages.ts";
import { stepsFor } from "./steps.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    words: { type: "string", default: "600000" },
    batches: { type: "string", default: "7000" },
    start: { type: "string" },
    "fine-tune": { type: "boolean", default: false },
    threads: { type: "string", default: "2" },
    transformer: { type: "string" },
    wordnet: { type: "string", default: "/usr/share/wordnet" },
    from: { type: "string", default: "teacher" },
    until: { type: "string", default: "bundle" },
  },
});
const [data, work, ...codes] = positionals;
if (!work) throw new Error("Give the folder of the data, and one to work in. See models/README.md.");

if (flags.start && (codes.length !== 1 || !LANGUAGES[codes[0]]?.family))
  throw new Error("With --start, give the code of one language that has a teacher.");

mkdirSync(work, { recursive: true });
for (const code of codes.length > 0 ? codes : Object.keys(LANGUAGES)) {
  if (!LANGUAGES[code]) throw new Error(`The languages are ${Object.keys(LANGUAGES).join(", ")}.`);
  const transformer = flags.transformer ?? LANGUAGES[code].transformer ?? "FacebookAI/xlm-roberta-base";
  const steps = Object.entries(stepsFor(code, { ...flags, data, work, transformer, fineTune: flags["fine-tune"] }));
  const [first, last] = [flags.from, flags.until].map((wanted) => steps.findIndex(([name]) => name === wanted));
  if (first < 0 || last < 0)
    throw new Error(`--from and --until take one of ${steps.map(([name]) => name).join(", ")}.`);
  for (const [name, step] of steps.slice(first, last + 1)) {
    const began = performance.now();
    await step();
    console.error(`Finished the step ${name} for ${code} in ${Math.round((performance.now() - began) / 1000)} s.`);
  }
}
