// How the time and peak memory of `parse` grow from a short input to one ten times as long. One word in twenty is new,
// so that no cache can settle.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Random } from "../src/nn/random.ts";
import { CLI, peakMegabytes } from "./cli.ts";
import { printMachine, printTable, readArguments } from "./command.ts";
import { paragraphsOf } from "./prose.ts";

const { operands, options } = readArguments(["TREEBANK.conllu"], { words: 1_000_000, threads: 2 });
const paragraphs = (await paragraphsOf(operands[0])).map((paragraph) => paragraph.split(/\s+/));

/** An endless line has no punctuation either, so that nothing ends its sentence. */
function* textOf(words: number, isEndless: boolean): Iterable<string> {
  const random = new Random("endless");
  const coined = (): string =>
    random
      .seed()
      .toString(26)
      .replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]);
  for (let written = 0, next = 0; written < words; next++) {
    const own = paragraphs[next % paragraphs.length].map((word) => (random.uniform() < 0.05 ? coined() : word));
    written += own.length;
    yield isEndless
      ? `${own
          .join(" ")
          .replace(/[^\w' ]/g, "")
          .toLowerCase()} `
      : `${own.join(" ")}\n\n`;
  }
}

async function measure(words: number, isEndless: boolean): Promise<[seconds: number, megabytes: number]> {
  const began = performance.now();
  const child = spawn(process.execPath, [CLI, "parse", "--threads", String(options.threads)], {
    stdio: ["pipe", "ignore", "inherit"],
  });
  let megabytes = 0;
  const watch = setInterval(() => {
    megabytes = Math.max(megabytes, peakMegabytes(child.pid));
  }, 100);
  const [[status]] = await Promise.all([
    once(child, "exit"),
    pipeline(Readable.from(textOf(words, isEndless)), child.stdin),
  ]);
  clearInterval(watch);
  if (status !== 0) throw new Error("The parse failed.");
  return [(performance.now() - began) / 1000, megabytes];
}

printMachine();
const rows: (string | number)[][] = [];
for (const isEndless of [false, true]) {
  const [short, long] = [await measure(options.words, isEndless), await measure(10 * options.words, isEndless)];
  const cells = [0, 1].flatMap((figure) => [
    short[figure].toFixed(1),
    long[figure].toFixed(1),
    (long[figure] / short[figure]).toFixed(2),
  ]);
  rows.push([isEndless ? "One endless line" : "Paragraphs", ...cells]);
}
printTable([`${options.words} words`, "seconds", "× 10", "ratio", "peak MB", "× 10", "ratio"], rows);
