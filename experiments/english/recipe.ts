// Makes models/english.safetensors. Stop it at any time: the same command goes on from where it was.
// Usage: npx tsx experiments/english/recipe.ts DATA WORK [--words N] [--threads N] [--until STEP]
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { SHARD_WORDS, shardsOf } from "./shards.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    words: { type: "string", default: "3000000" },
    threads: { type: "string", default: "2" },
    until: { type: "string", default: "bundle" },
  },
});
if (positionals.length !== 2) throw new Error("Give the folder of the data, and one to work in. See models/README.md.");
const [data, work] = positionals;

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const treebank = (split: string): string => join(data, "ud-current", "en_ewt", `${split}.conllu.gz`);
const shardCount = Math.ceil(Number(flags.words) / SHARD_WORDS);
const silver: string[] = [];
/** A student's name says how much it read, so that a larger run shares only the teacher and the shards. */
const modelPath = (name: string): string =>
  join(work, `${name}${["student", "final"].includes(name) ? `-${shardCount}` : ""}.safetensors`);

function rootward(...words: string[]): void {
  const command = [beside("../../dist/cli.js"), ...words, "--threads", flags.threads];
  execFileSync(process.execPath, command, { stdio: "inherit" });
}

function train(name: string, ...options: string[]): void {
  if (existsSync(modelPath(name))) return;
  const files = ["--train", treebank("train"), "--dev", treebank("dev"), "--out", modelPath(name)];
  rootward("train", ...files, "--config", beside(`${name}.json`), "--resume", ...options);
}

function annotate(): void {
  const [text, words] = [join(work, "shard.txt"), join(work, "shard.conllu")];
  for (const shard of shardsOf(join(data, "text"))) {
    const trees = join(work, `silver-${String(silver.length + 1).padStart(2, "0")}.conllu.gz`);
    if (!existsSync(trees)) {
      console.error(`Annotating ${trees}.`);
      writeFileSync(text, shard);
      rootward("parse", text, "--from", "paragraphs", "--model", modelPath("splitter"), "-o", words);
      rootward("parse", words, "--model", modelPath("teacher"), "-o", trees);
    }
    if (silver.push(trees) === shardCount) break;
  }
  for (const path of [text, words]) rmSync(path, { force: true });
}

const STEPS: Record<string, () => void> = {
  // Only its segmenter is of use: it finds the sentences and words that the teacher reads.
  splitter: () => train("splitter"),
  teacher: () => train("teacher", "--transformer", "FacebookAI/roberta-base", "--fine-tune"),
  silver: annotate,
  student: () =>
    train("student", "--vectors", join(data, "vectors", "glove-en-100d-100k.txt.gz"), "--silver", ...silver),
  // Adds the second order, which is slow to train, and the segmenter.
  final: () => train("final", "--init", modelPath("student"), "--silver", ...silver),
  bundle: () => copyFileSync(modelPath("final"), beside("../../models/english.safetensors")),
};

if (!Object.hasOwn(STEPS, flags.until)) throw new Error(`--until takes one of ${Object.keys(STEPS).join(", ")}.`);
mkdirSync(work, { recursive: true });
for (const [name, step] of Object.entries(STEPS)) {
  step();
  if (name === flags.until) break;
}
