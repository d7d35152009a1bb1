// Many clients send paragraphs to `rootward serve` on loopback. Every answer is compared with the library's.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { formatConllu, loadParser } from "../src/entries/index.ts";
import { startServer } from "../test/server/start.ts";
import { residentMegabytes, rootward } from "./cli.ts";
import { printMachine, printTable, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";
import { wordsPerSecond } from "./rounds.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], {
  clients: 64,
  seconds: 30,
  threads: 2,
  "max-queue": 128,
});
const parser = await loadParser();
const paragraphs = (await paragraphsOf(operands[0])).filter(({ length }) => length > 100 && length < 2000);
const cases = paragraphs.map((data) => {
  const { sentences } = parser.parse(data);
  return {
    body: String(new URLSearchParams({ tokenizer: "", tagger: "", parser: "", data })),
    ending: `"result":${JSON.stringify(sentences.map(formatConllu).join(""))}}`,
    words: sentences.reduce((total, { words }) => total + words.length, 0),
  };
});
const allWords = cases.reduce((total, { words }) => total + words, 0);

async function commandLineSpeed(): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), "rootward-"));
  const copies = Math.ceil(600_000 / allWords);
  writeFileSync(join(folder, "text"), `${paragraphs.join("\n\n")}\n\n`.repeat(copies));
  const speed = await wordsPerSecond(copies * allWords, () =>
    rootward("parse", join(folder, "text"), "--threads", options.threads),
  );
  rmSync(folder, { recursive: true });
  return speed;
}

printMachine();
const before = await commandLineSpeed();
const server = await startServer(["--threads", String(options.threads), "--max-queue", String(options["max-queue"])]);
const agent = new Agent({ keepAlive: true });
const post = (body: string): Promise<[status: number | undefined, text: string]> =>
  new Promise((resolve, reject) => {
    request(`${server.url}/process`, { method: "POST", agent }, (answer) =>
      textOf(answer).then((text) => resolve([answer.statusCode, text]), reject),
    )
      .on("error", reject)
      .end(body);
  });

const counts = { right: 0, busy: 0, wrong: 0, words: 0 };
const memory: number[] = [];
const watch = setInterval(() => memory.push(Math.round(residentMegabytes(server.pid))), (1000 * options.seconds) / 6);
const began = performance.now();
let next = 0;
async function client(): Promise<void> {
  while (performance.now() - began < 1000 * options.seconds) {
    const { body, ending, words } = cases[next++ % cases.length];
    const [status, text] = await post(body);
    const outcome = status === 503 ? "busy" : status === 200 && text.endsWith(ending) ? "right" : "wrong";
    counts[outcome]++;
    if (outcome === "right") counts.words += words;
  }
}
await Promise.all(Array.from({ length: options.clients }, client));
const speed = (1000 * counts.words) / (performance.now() - began);
clearInterval(watch);
agent.destroy();
await server.stop();

const commandLine = (before + (await commandLineSpeed())) / 2;
printTable(
  ["words a request", "right", "503", "wrong", "words/s", "parse's words/s", "ratio"],
  [
    [
      allWords / cases.length,
      counts.right,
      counts.busy,
      counts.wrong,
      speed,
      commandLine,
      (speed / commandLine).toFixed(2),
    ],
  ],
);
console.log(`Resident MB as the run went on: ${memory.join(", ")}`);
process.exitCode = Number(counts.wrong > 0);
