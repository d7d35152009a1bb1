// Scores a trained model through the public commands.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { Report } from "../../src/entries/evaluate.ts";
import type { ParserInfo, Word } from "../../src/entries/index.ts";
import { packagePath } from "../../src/node/package.ts";
import { readSentences } from "../../src/node/read-files.ts";
import type { LogEntry } from "../../src/train/run/state.ts";
import { BUCKETS, type Count, LONG_ARC, type RunRecord, readJsonLines, type SentenceCounts } from "./records.ts";

/** A command that fails or is stopped has said why, so the experiment just ends with it. */
export function rootward(...words: string[]): string {
  const command = [packagePath("dist", "cli.js"), ...words];
  const { status, stdout } = spawnSync(process.execPath, command, {
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
}

const rounded = (value: number): number => Math.round(100 * value) / 100;
const countOf = ({ correct, total }: { correct: number; total: number }): Count => [correct, total];

async function wordsIn(path: string): Promise<Word[][]> {
  const sentences: Word[][] = [];
  for await (const { words } of readSentences(path)) sentences.push(words);
  return sentences;
}

function countsOf(gold: readonly Word[][], parsed: readonly Word[][], counts: (word: Word) => boolean): SentenceCounts {
  const arcOf = ({ head, deprel }: Word): string => `${head} ${deprel?.split(":")[0]}`;
  const counted = gold.map((words) => words.filter(counts));
  return {
    correct: counted.map((words, at) => words.filter((word) => arcOf(word) === arcOf(parsed[at][word.id - 1])).length),
    total: counted.map(({ length }) => length),
  };
}

const hasLongArc = ({ id, head }: Word): boolean => head !== null && head > 0 && Math.abs(head - id) >= LONG_ARC;

/** `stem` is the model's path without its extension. */
export async function measure(
  stem: string,
  test: string,
): Promise<Omit<RunRecord, "name" | "command" | "commit" | "machine">> {
  const [path, parsed, oneWord] = [`${stem}.safetensors`, `${stem}.conllu`, `${stem}.word.conllu`];
  const { model }: ParserInfo = JSON.parse(rootward("info", path, "--json"));
  const log = readJsonLines<LogEntry>(`${stem}.log.jsonl`);
  function secondsToParse(input: string): number {
    const began = performance.now();
    rootward("parse", input, "--model", path, "--precision", "fp32", "--threads", "1", "-o", parsed);
    return (performance.now() - began) / 1000;
  }
  writeFileSync(oneWord, "1\tword\t_\t_\t_\t_\t_\t_\t_\t_\n\n");
  // The first start may have to read the files from the disk.
  const startUp = Math.min(secondsToParse(oneWord), secondsToParse(oneWord));
  const seconds = secondsToParse(test) - startUp;
  const { gold, systems }: Report = JSON.parse(rootward("evaluate", test, parsed, "--json"));
  const [report, last] = [systems[0], log[log.length - 1]];
  const [expected, found] = [await wordsIn(test), await wordsIn(parsed)];
  const match = (name: keyof RunRecord["matches"]): [Count, Count] => [
    countOf(report[name].unlabelled),
    countOf(report[name].labelled),
  ];
  return {
    seed: Number(model.settings.seed),
    batches: last.batch,
    minutes: rounded(last.seconds / 60),
    curve: log.map(({ batch, dev }) => [batch, dev.LAS]),
    dev: [model.devScores.UAS, model.devScores.LAS],
    prunerRecall: model.devScores.PrunerRecall ?? null,
    wordsPerSecond: Math.round(gold.words / seconds),
    test: [rounded(report.metrics.UAS.f1), rounded(report.metrics.LAS.f1)],
    buckets: Object.fromEntries(
      BUCKETS.map((name) => [name, Object.fromEntries(report[name].map((bucket) => [bucket.range, countOf(bucket)]))]),
    ) as RunRecord["buckets"],
    matches: { sentenceMatch: match("sentenceMatch"), modifierSetMatch: match("modifierSetMatch") },
    sentences: { arcs: countsOf(expected, found, () => true), longArcs: countsOf(expected, found, hasLongArc) },
  };
}
