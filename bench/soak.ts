// Mixed load on `rootward serve`, on loopback: short and long requests, some of whose clients leave. Every answer must
// be right or 503, and the server's memory must level off.
import { setTimeout as sleep } from "node:timers/promises";
import { formatConllu, loadParser } from "../src/entries/index.ts";
import { Random } from "../src/nn/random.ts";
import { startServer } from "../test/server/start.ts";
import { residentMegabytes } from "./cli.ts";
import { printMachine, printTable, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";
import { median } from "./rounds.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], { clients: 16, minutes: 10, threads: 2 });
const [parser, paragraphs, random] = [await loadParser(), await paragraphsOf(operands[0]), new Random(1)];

/** A text of so many paragraphs, for each of the two routes, with how its answer must end. */
function casesOf(length: number): { route: string; body: string; ending: string }[] {
  const first = Math.floor(random.uniform() * (paragraphs.length - length));
  const data = paragraphs.slice(first, first + length).join("\n\n");
  const { sentences } = parser.parse(data);
  const form = String(new URLSearchParams({ tokenizer: "", tagger: "", parser: "", data }));
  return [
    { route: "process", body: form, ending: `"result":${JSON.stringify(sentences.map(formatConllu).join(""))}}` },
    { route: "parse", body: JSON.stringify({ text: data }), ending: `"sentences":${JSON.stringify(sentences)}}` },
  ];
}
const short = Array.from({ length: 1000 }, () => casesOf(2)).flat();
const long = Array.from({ length: 4 }, () => casesOf(500)).flat();

printMachine();
const server = await startServer(["--threads", String(options.threads), "--max-queue", String(options.clients - 2)]);
const counts = { right: 0, "503": 0, left: 0, wrong: 0 };
const waits: Record<"short" | "long", number[]> = { short: [], long: [] };
const end = performance.now() + 60_000 * options.minutes;

async function ask(): Promise<keyof typeof counts> {
  const kind = random.uniform() < 0.01 ? "long" : "short";
  const cases = { short, long }[kind];
  const { route, body, ending } = cases[Math.floor(random.uniform() * cases.length)];
  const patience = Math.ceil(random.uniform() * (kind === "long" ? 2000 : 50));
  const signal = random.uniform() < 0.2 ? AbortSignal.timeout(patience) : undefined;
  const [began, headers] = [performance.now(), { "Content-Type": "application/x-www-form-urlencoded" }];
  try {
    const answer = await fetch(`${server.url}/${route}`, { method: "POST", body, headers, signal });
    const text = await answer.text();
    if (answer.status === 503) return sleep(100, "503");
    waits[kind].push(performance.now() - began);
    return answer.status === 200 && text.endsWith(ending) ? "right" : "wrong";
  } catch (error) {
    if (signal?.aborted) return "left";
    console.error(error);
    return "wrong";
  }
}

const memory: number[] = [];
const watch = setInterval(() => memory.push(residentMegabytes(server.pid)), 1000);
await Promise.all(
  Array.from({ length: options.clients }, async () => {
    while (performance.now() < end) counts[await ask()]++;
  }),
);
clearInterval(watch);
await server.stop();

// Memory swings with each collection, so each tenth of the run is stated by its median.
const tenths = Array.from({ length: 10 }, (_, at) =>
  median(memory.slice(Math.floor((at * memory.length) / 10), Math.floor(((at + 1) * memory.length) / 10))),
);
printTable(
  [...Object.keys(counts), "short, ms", "long, ms", "MB in the last tenth ÷ the fifth"],
  [[...Object.values(counts), median(waits.short), median(waits.long), (tenths[9] / tenths[4]).toFixed(3)]],
);
console.log(`Resident MB in each tenth of the run: ${tenths.map(Math.round).join(", ")}`);
process.exitCode = Number(counts.wrong > 0);
