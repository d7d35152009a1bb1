// Many clients send paragraphs to `rootward serve` on loopback. Every answer is compared with the library's.
// `--build` names another built checkout to measure. Processor time is read from Linux's /proc.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { packagePath } from "../src/node/package.ts";
import { startServer } from "../test/server/start.ts";
import { residentMegabytes } from "./cli.ts";
import { printMachine, printTable, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";
import { wordsPerSecond } from "./rounds.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], {
  clients: 64,
  seconds: 30,
  threads: 2,
  "max-queue": 128,
  words: 50_000,
  build: packagePath(),
});
const cli = resolve(options.build, "dist", "cli.js");
const library: typeof import("../src/entries/index.ts") = await import(
  pathToFileURL(resolve(options.build, "dist", "index.js")).href
);

// The right answers are worked out beforehand on one thread, so the clients go round a limited number of paragraphs.
const parser = await library.loadParser();
const cases: { data: string; body: string; ending: string; words: number }[] = [];
let allWords = 0;
for (const data of await paragraphsOf(operands[0])) {
  if (data.length <= 100 || data.length >= 2000 || allWords >= options.words) continue;
  const { sentences } = parser.parse(data);
  const words = sentences.reduce((total, { words }) => total + words.length, 0);
  const body = String(new URLSearchParams({ tokenizer: "", tagger: "", parser: "", data }));
  cases.push({
    data,
    body,
    ending: `"result":${JSON.stringify(sentences.map(library.formatConllu).join(""))}}`,
    words,
  });
  allWords += words;
}

/** The speed of `rootward parse` on about as many words as the server has answered. */
async function commandLineSpeed(words: number): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), "rootward-"));
  const [file, copies] = [join(folder, "text"), Math.ceil(words / allWords)];
  writeFileSync(
    file,
    cases
      .map(({ data }) => `${data}\n\n`)
      .join("")
      .repeat(copies),
  );
  const command = [cli, "parse", file, "--threads", String(options.threads)];
  const speed = await wordsPerSecond(copies * allWords, () =>
    execFileSync(process.execPath, command, { stdio: "ignore" }),
  );
  rmSync(folder, { recursive: true });
  return speed;
}

/** Fields 14 and 15 are the time in the program and in the kernel, in hundredths of a second. */
function processorSeconds(pid?: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ");
  return (Number(fields[13]) + Number(fields[14])) / 100;
}

printMachine();
const flags = ["--threads", String(options.threads), "--max-queue", String(options["max-queue"])];
const server = await startServer(flags, cli);
const usedBefore = processorSeconds(server.pid);
const agent = new Agent({ keepAlive: true });
const post = (body: string): Promise<[status: number | undefined, text: string]> =>
  new Promise((answered, reject) => {
    request(`${server.url}/process`, { method: "POST", agent }, (answer) =>
      textOf(answer).then((text) => answered([answer.statusCode, text]), reject),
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
const processorSpeed = counts.words / (processorSeconds(server.pid) - usedBefore);
clearInterval(watch);
agent.destroy();
await server.stop();

const commandLine = await commandLineSpeed(counts.words);
const figures = {
  "words a request": allWords / cases.length,
  right: counts.right,
  "busy (503)": counts.busy,
  wrong: counts.wrong,
  "words/s": speed,
  "words a processor second": processorSpeed,
  "parse's words/s": commandLine,
  ratio: (speed / commandLine).toFixed(2),
};
printTable(Object.keys(figures), [Object.values(figures)]);
console.log(`Resident MB as the run went on: ${memory.join(", ")}`);
process.exitCode = Number(counts.wrong > 0);
