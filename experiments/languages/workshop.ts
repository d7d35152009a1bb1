// What every step of the recipe is given, and how it trains and writes.
import { execFileSync } from "node:child_process";
import { existsSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { formatConllu, type Sentence } from "../../src/entries/index.ts";
import type { TreebankOptions } from "../../src/entries/train.ts";

export interface Workshop
  extends Record<"data" | "work" | "words" | "batches" | "threads" | "transformer" | "wordnet", string> {
  fineTune: boolean;
  /** A trained model that stands in for the first student. */
  start?: string;
}

export const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** `settings` names a file of the folder settings/. */
export function train({ threads }: Workshop, out: string, settings: string, ...options: string[]): void {
  if (existsSync(out)) return;
  const files = ["--out", out, "--config", beside(`settings/${settings}.json`)];
  const command = [beside("../../dist/cli.js"), "train", ...files, "--resume", "--threads", threads, ...options];
  execFileSync(process.execPath, command, { stdio: "inherit" });
}

/** The flags that give `train` a treebank. */
export function treebank(name: string, file: string, more: Omit<TreebankOptions, "name" | "train"> = {}): string[] {
  return ["--treebanks", `name=${name}`, ...Object.entries(more).map((pair) => pair.join("=")), file];
}

/** A file that exists is taken for finished. */
export function writeWhole(path: string, content: string | Uint8Array): string {
  writeFileSync(`${path}.partial`, content);
  renameSync(`${path}.partial`, path);
  return path;
}

export const writeTrees = (path: string, trees: readonly Sentence[]): string =>
  writeWhole(path, trees.map(formatConllu).join(""));
