// How often a paragraph goes to the wrong language, and what telling languages apart costs. DATA has text/ and
// languages/CODE/text/, with a paragraph on each line of their files.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Random } from "../src/nn/random.ts";
import { createModelLoader, pipelineOf } from "../src/node/languages/load.ts";
import { SMALL_MODELS } from "../src/node/languages/ready-models.ts";
import { evidenceOf, type Languages, LanguageTracker } from "../src/pipeline/languages.ts";
import { onlyModel } from "../src/pipeline/load-parser.ts";
import { percent, printTable, readArguments } from "./command.ts";
import { ratio, type Side, takeTurns } from "./rounds.ts";

const { operands, options } = readArguments(["DATA"], { rounds: 15, paragraphs: 1000 });
/** The detector's thresholds were chosen on these kinds of English, so they are left out. */
const TUNED_ON = /^(?:wikipedia|qa-|dialogue)/;
const ROUND_LENGTH = 50_000;

const linesOf = (path: string): string[] => gunzipSync(readFileSync(path)).toString().trim().split("\n");
const filesIn = (...parts: string[]): [name: string, lines: string[]][] =>
  readdirSync(join(operands[0], ...parts))
    .filter((name) => parts[0] !== "text" || !TUNED_ON.test(name))
    .map((name) => [name.replace(".txt.gz", ""), linesOf(join(operands[0], ...parts, name))]);

/** Takes the paragraphs for one document, and gives those of which any part goes to another language. */
function misjudged(languages: Languages, paragraphs: readonly string[], code: string): string[] {
  const tracker = new LanguageTracker<number>(languages);
  const settled = paragraphs.flatMap((text, index) =>
    evidenceOf(languages, text, false).flatMap((evidence) => tracker.push(index, evidence, null)),
  );
  const wrong = [...settled, ...tracker.end()].filter(([, language]) => language.code !== code);
  return Array.from(new Map(wrong), ([index, language]) => `${language.code}: ${paragraphs[index].slice(0, 150)}`);
}

const load = createModelLoader();
const [unnamed, auto] = [await load(undefined), await load("auto")];
const english = [...filesIn("text"), ...filesIn("languages", "en", "text")];
const rows = english.map(([name, lines]) => ({ name, lines, wrong: misjudged(unnamed, lines, "en") }));
for (const { wrong } of rows) for (const text of wrong) console.error(text);
printTable(
  ["English text", "Paragraphs", "Sent elsewhere"],
  rows.map(({ name, lines, wrong }) => [name, String(lines.length), String(wrong.length)]),
);

printTable(
  ["Language", "Right with no model named", "Right with auto"],
  SMALL_MODELS.map(({ code, name }) => {
    const files = code === "en" ? english : filesIn("languages", code, "text");
    const random = new Random(code);
    const sample = random.shuffled(files.flatMap(([, lines]) => random.shuffled(lines).slice(0, options.paragraphs)));
    const alone = sample.slice(0, options.paragraphs);
    const right = (languages: Languages): number =>
      alone.filter((text) => misjudged(languages, [text], code).length === 0).length;
    return [name, percent(right(unnamed), alone.length), percent(right(auto), alone.length)];
  }),
);

/** Each side parses the same text in a round, and each round has new text. */
function sideOf(languages: Languages): Side {
  const [pipeline, unread] = [
    pipelineOf(languages, {}),
    new Random("speed").shuffled(english.flatMap(([, lines]) => lines.slice(0, 4000))),
  ];
  return async () => {
    let text = "";
    while (text.length < ROUND_LENGTH) text += `${unread.pop()}\n\n`;
    const start = performance.now();
    for await (const _written of pipeline.write([text], { threads: 1 }));
    return performance.now() - start;
  };
}

const undetected = onlyModel((await createModelLoader()("en")).main);
const times = await takeTurns({ unnamed: sideOf(unnamed), undetected: sideOf(undetected) }, options.rounds);
console.log(
  `With no model named, English takes ${ratio(times.unnamed, times.undetected)} times as long as with no detector.`,
);
