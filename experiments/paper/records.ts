// What a finished run leaves behind: one line of a JSON Lines file.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { program } from "commander";
import type { Pair } from "./published.ts";

export const RECORDS = fileURLToPath(new URL("../results/paper.jsonl", import.meta.url));

export const BUCKETS = ["bySentenceLength", "byDependencyLength", "byDepth"] as const;
export type Count = readonly [correct: number, total: number];

export type SentenceCounts = Record<"correct" | "total", number[]>;
/** The paper finds the second order ahead on arcs of this length and more. */
export const LONG_ARC = 5;

export interface RunRecord {
  name: string;
  command: string;
  commit: string;
  machine: string;
  seed: number;
  batches: number;
  minutes: number;
  curve: [batch: number, LAS: number][];
  dev: Pair;
  prunerRecall: number | null;
  /** This is the speed of `parse` on the test set in fp32 on one thread, less its time for one word. */
  wordsPerSecond: number;
  test: Pair;
  buckets: Record<(typeof BUCKETS)[number], Record<string, Count>>;
  matches: Record<"sentenceMatch" | "modifierSetMatch", [unlabelled: Count, labelled: Count]>;
  /** For each test sentence, its arcs and how many have the right head and label. A paired bootstrap needs no more. */
  sentences: Record<"arcs" | "longArcs", SentenceCounts>;
}

export type Records = ReadonlyMap<string, RunRecord>;

export const readJsonLines = <Line>(path: string): Line[] =>
  readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line, index) => {
      try {
        return line.trim() ? [JSON.parse(line)] : [];
      } catch {
        return program.error(`Line ${index + 1} of ${path} is not whole JSON. Mend it or delete it.`);
      }
    });

export const readRecords = (path: string): Records =>
  new Map((existsSync(path) ? readJsonLines<RunRecord>(path) : []).map((record) => [record.name, record]));

export function addRecord(path: string, record: RunRecord): void {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${JSON.stringify(record)}\n`);
}

export function pooled(counts: readonly Count[]): number | null {
  const [correct, total] = [0, 1].map((part) => counts.reduce((sum, count) => sum + count[part], 0));
  return total === 0 ? null : (100 * correct) / total;
}
