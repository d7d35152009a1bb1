// What every step of the recipe is given, and how it trains and writes.
import { execFileSync } from "node:child_process";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { formatConllu, type Sentence } from "../../src/entries/index.ts";

export interface Job
  extends Record<"data" | "work" | "words" | "batches" | "threads" | "transformer" | "wordnet", string> {
  fineTune: boolean;
  /** This is an earlier model that stands in for the first student. */
  start?: string;
}

export const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** `settings` names a file of the folder settings/. */
export function train({ threads }: Job, out: string, settings: string, ...options: string[]): void {
  if (existsSync(out)) return;
  const files = ["--out", out, "--config", beside(`settings/${settings}.json`)];
  const command = [beside("../../dist/cli.js"), "train", ...files, "--resume", "--threads", threads, ...options];
  execFileSync(process.execPath, command, { stdio: "inherit" });
}

/** A file that exists is taken for finished. */
export function writeWhole(path: string, content: string | Uint8Array): string {
  writeFileSync(`${path}.partial`, content);
  renameSync(`${path}.partial`, path);
  return path;
}

export const writeTrees = (path: string, trees: readonly Sentence[]): string =>
  writeWhole(path, trees.map(formatConllu).join(""));
