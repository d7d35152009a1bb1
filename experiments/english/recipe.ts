// Makes models/english.safetensors. Stop it at any time: the same command goes on from where it was.
// Usage: npx tsx experiments/english/recipe.ts DATA WORK [--words N] [--threads N] [--from STEP] [--until STEP]
// [--wordnet FOLDER]
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { lexiconFrom } from "./lexicon.ts";
import { SHARD_WORDS, shardsOf } from "./shards.ts";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    words: { type: "string", default: "3000000" },
    threads: { type: "string", default: "2" },
    wordnet: { type: "string", default: "/usr/share/wordnet" },
    from: { type: "string", default: "splitter" },
    until: { type: "string", default: "bundle" },
  },
});
if (positionals.length !== 2)
  throw new Error("Give the folder of the data, and one to work in. See models/english.md.");
const [data, work] = positionals;

const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const treebank = (split: string): string => join(data, "ud-current", "en_ewt", `${split}.conllu.gz`);
const shardCount = Math.ceil(Number(flags.words) / SHARD_WORDS);
const silver = Array.from({ length: shardCount }, (_, shard) =>
  join(work, `silver-${String(shard + 1).padStart(2, "0")}.conllu.gz`),
);
/** A student's name says how much it read, so that a larger run shares only the teacher and the shards. */
const modelPath = (name: string): string =>
  join(work, `${name}${["student", "final", "refit"].includes(name) ? `-${shardCount}` : ""}.safetensors`);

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
  let done = 0;
  for (const shard of shardsOf(join(data, "text"))) {
    const trees = silver[done];
    if (!existsSync(trees)) {
      console.error(`Annotating ${trees}.`);
      writeFileSync(text, shard);
      rootward("parse", text, "--from", "paragraphs", "--model", modelPath("splitter"), "-o", words);
      rootward("parse", words, "--model", modelPath("teacher"), "-o", trees);
    }
    if (++done === shardCount) break;
  }
  for (const path of [text, words]) rmSync(path, { force: true });
}

/** Learns all but the network: the segmenter, the lexicon and speller, and the rules. */
function refit(): void {
  const lexicon = join(work, "wordnet.tsv");
  writeFileSync(lexicon, lexiconFrom(flags.wordnet));
  const text = [join(data, "text"), join(data, "languages", "en", "text")].flatMap((folder) =>
    readdirSync(folder)
      .sort()
      .map((file) => join(folder, file)),
  );
  const lists = ["--lexicon", lexicon, "--abbreviations", beside("abbreviations.txt")];
  train("refit", "--init", modelPath("final"), ...lists, "--text", ...text);
}

const STEPS: Record<string, () => void> = {
  // Only its segmenter is of use: it finds the sentences and words that the teacher reads.
  splitter: () => train("splitter"),
  teacher: () => train("teacher", "--transformer", "FacebookAI/roberta-base", "--fine-tune"),
  silver: annotate,
  student: () =>
    train(
      "student",
      "--vectors",
      join(data, "vectors", "glove-en-100d-100k.txt.gz"),
      "--silver",
      ...silver.filter(existsSync),
    ),
  // Adds the second order, which is slow to train.
  final: () => train("final", "--init", modelPath("student"), "--silver", ...silver.filter(existsSync)),
  refit,
  bundle: () => copyFileSync(modelPath("refit"), beside("../../models/english.safetensors")),
};

const names = Object.keys(STEPS);
const [first, last] = [names.indexOf(flags.from), names.indexOf(flags.until)];
if (first < 0 || last < 0) throw new Error(`--from and --until take one of ${names.join(", ")}.`);
mkdirSync(work, { recursive: true });
for (const name of names.slice(first, last + 1)) STEPS[name]();
