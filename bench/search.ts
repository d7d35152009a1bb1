// `rootward search` against CoreNLP's Semgrex, each as a whole process, and its memory on ten times the input.
// It needs Java, Maven and GNU time. The treebank is repeated to make up the words.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { packagePath } from "../src/node/package.ts";
import { semgrexArguments } from "../test/oracle/corenlp.ts";
import { printMachine, printTable, readArguments } from "./command.ts";
import { median, ratio } from "./rounds.ts";

const PATTERN = "{cpos:VERB}=verb >nsubj {}=subject >obj ({}=object >amod {})";

const { operands, options } = readArguments(["TREEBANK.conllu.gz"], { words: 1_000_000, rounds: 1 });
const treebank = gunzipSync(readFileSync(operands[0])).toString();
const wordsInTreebank = treebank.match(/^\d+\t/gm)?.length ?? 0;
const copies = Math.ceil(options.words / wordsInTreebank);

type Measure = "seconds" | "processorSeconds" | "megabytes";

function measure(command: string[]): Record<Measure | "matches", number> {
  const run = spawnSync("time", ["-f", "%e %U %S %M", ...command], { encoding: "utf8", maxBuffer: 1 << 30 });
  if (run.status !== 0) throw new Error(`${command[0]} failed: ${run.error ?? run.stderr}`);
  const [seconds, user, system, kilobytes] = String(run.stderr.trim().split("\n").at(-1)).split(" ").map(Number);
  return {
    seconds,
    processorSeconds: user + system,
    megabytes: kilobytes / 1024,
    matches: run.stdout.split("\n").length - 1,
  };
}

const folder = mkdtempSync(join(tmpdir(), "rootward-"));
try {
  const [small, large] = [copies, 10 * copies].map((count) => {
    const file = join(folder, `${count}.conllu`);
    for (let copy = 0; copy < count; copy++) appendFileSync(file, treebank);
    return file;
  });
  const ours = [process.execPath, packagePath("dist", "cli.js"), "search", "--to", "kwic", PATTERN];
  const sides = {
    Rootward: [...ours, small],
    CoreNLP: ["java", ...semgrexArguments(), small, "stream", PATTERN],
    "Rootward, ten times the words": [...ours, large],
  };
  const rounds = Array.from({ length: options.rounds }, () => Object.values(sides).map(measure));
  const series = (side: number, key: Measure): number[] => rounds.map((round) => round[side][key]);
  printMachine();
  printTable(
    [`${(copies * wordsInTreebank).toLocaleString("en")} words`, "seconds", "processor seconds", "peak MB", "matches"],
    Object.keys(sides).map((name, side) => [
      name,
      median(series(side, "seconds")).toFixed(1),
      median(series(side, "processorSeconds")).toFixed(1),
      median(series(side, "megabytes")),
      rounds[0][side].matches,
    ]),
  );
  console.log(`\nTime, Rootward ÷ CoreNLP: ${ratio(series(0, "seconds"), series(1, "seconds"))}`);
  console.log(`Memory, ten times the words ÷ once: ${ratio(series(2, "megabytes"), series(0, "megabytes"))}`);
} finally {
  rmSync(folder, { recursive: true });
}
