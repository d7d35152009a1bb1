// The speed of each ready model beside the English one's. DATA has
// languages/CODE/text/, with a paragraph on each line of its files.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { loadParser } from "../src/entries/index.ts";
import { Random } from "../src/nn/random.ts";
import { READY_MODELS } from "../src/node/languages/ready-models.ts";
import { printTable, readArguments } from "./command.ts";
import { ratio, type Side, takeTurns } from "./rounds.ts";

const { operands, options } = readArguments(["DATA"], { rounds: 5 });
const ROUND_BYTES = 100_000;

/** As many from each file, in a random order. */
function paragraphsOf(code: string): string[] {
  const [folder, random] = [join(operands[0], "languages", code, "text"), new Random("languages")];
  const files = readdirSync(folder).map((file) => gunzipSync(readFileSync(join(folder, file))).toString());
  return random.shuffled(files.flatMap((text) => random.shuffled(text.trim().split("\n")).slice(0, 3000)));
}

const texts = Object.fromEntries(READY_MODELS.map(({ code }) => [code, paragraphsOf(code)]));

async function sideOf(code: string): Promise<Side> {
  const [parser, unread] = [await loadParser(code, { onNotice() {} }), [...texts[code]]];
  return async () => {
    let text = "";
    while (Buffer.byteLength(text) < ROUND_BYTES) text += `${unread.pop()}\n\n`;
    const start = performance.now();
    let conllu = "";
    for await (const part of parser.parseToConllu([text], { threads: 1 })) conllu += part;
    const seconds = (performance.now() - start) / 1000;
    return (conllu.match(/^\d+\t/gm)?.length ?? 0) / seconds;
  };
}

const sides: Record<string, Side> = {};
for (const { code } of READY_MODELS) sides[code] = await sideOf(code);
const speeds = await takeTurns(sides, options.rounds);

printTable(
  ["Language", "Speed ÷ English"],
  READY_MODELS.map(({ code, name }) => [name, ratio(speeds[code], speeds.en)]),
);
