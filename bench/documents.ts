// The same prose as plain text and in each other format, through `rootward parse`: speed, growth and memory.
// Usage: npx tsx bench/documents.ts TREEBANK [--words N] [--rounds N] [--threads N]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packagePath } from "../src/node/package.ts";
import { printMachine, printTable, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";
import { FILES } from "./renditions.ts";
import { median, ratio, takeTurns } from "./rounds.ts";

const { operands, options } = readArguments(["TREEBANK"], { words: 25_000, rounds: 3, threads: 1 });

const treebank = await paragraphsOf(operands[0]);
function paragraphsWith(words: number): string[] {
  const paragraphs: string[] = [];
  for (let count = 0; count < words; count += paragraphs[paragraphs.length - 1].split(" ").length)
    paragraphs.push(treebank[paragraphs.length % treebank.length]);
  return paragraphs;
}

const REPORT_PEAK = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

function parse(file: string): { seconds: number; megabytes: number } {
  const command = [packagePath("dist", "cli.js"), "parse", file, "--threads", String(options.threads)];
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--import", REPORT_PEAK, ...command], {
    stdio: ["ignore", "ignore", "pipe"],
    encoding: "utf8",
  });
  if (status !== 0) throw new Error(stderr);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(/(\d+)\s*$/.exec(stderr)?.[1]) / 1024 };
}

const folder = mkdtempSync(join(tmpdir(), "rootward-"));
function fileOf(ending: string, times: number): string {
  const file = join(folder, `${times}.${ending}`);
  writeFileSync(file, FILES[ending](paragraphsWith(times * options.words)));
  return file;
}

try {
  printMachine();
  const endings = Object.keys(FILES);
  const peaks: Record<string, number> = {};
  function sideOf(ending: string): () => Promise<number> {
    const file = fileOf(ending, 1);
    return async () => {
      const { seconds, megabytes } = parse(file);
      peaks[ending] = megabytes;
      return options.words / seconds;
    };
  }
  const speeds = await takeTurns(Object.fromEntries(endings.map((own) => [own, sideOf(own)])), options.rounds);
  const large = Object.fromEntries(endings.map((own) => [own, parse(fileOf(own, 10))]));
  printTable(
    ["format", "words/s", "÷ plain text", "tenfold: ÷ plain text", "tenfold: time ×", "peak MB", "tenfold: peak MB"],
    endings.map((own) => [
      own,
      median(speeds[own]),
      ratio(speeds[own], speeds.txt),
      (large.txt.seconds / large[own].seconds).toFixed(2),
      ((large[own].seconds * median(speeds[own])) / options.words).toFixed(1),
      peaks[own],
      large[own].megabytes,
    ]),
  );
} finally {
  rmSync(folder, { recursive: true });
}
