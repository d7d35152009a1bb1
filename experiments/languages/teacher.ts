// A family's teacher, and the trees that it makes.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadParser, type Sentence } from "../../src/entries/index.ts";
import { type Job, train, writeTrees, writeWhole } from "./job.ts";
import { LANGUAGES } from "./languages.ts";
import { blankForeignLabels } from "./rewrites.ts";
import { treesIn } from "./text.ts";

/** A teacher gets a batch for so many of its gold words. */
const WORDS_PER_BATCH = { frozen: 70, tuned: 160 };
/** The teacher reads a first treebank of fewer words than this twice, so that its conventions count. */
const SMALL_TREEBANK = 15_000;

const wordsIn = (path: string): number => treesIn(path).reduce((sum, { words }) => sum + words.length, 0);
const teacherOf = ({ work }: Job, family: string): string => join(work, `${family}.safetensors`);

/** The languages' first treebanks are joined into one, so that the teacher answers in the conventions of each. */
export function trainTeacher(job: Job, family: string): void {
  if (existsSync(teacherOf(job, family))) return;
  const inData = (path: string): string => join(job.data, path);
  const members = Object.values(LANGUAGES).filter((language) => language.family === family);
  const firsts = members
    .map(({ treebanks }) => inData(treebanks[0]))
    .flatMap((path) => (wordsIn(path) < SMALL_TREEBANK ? [path, path] : path));
  const others = members.flatMap(({ treebanks, hasTwoScripts }) =>
    hasTwoScripts ? [] : treebanks.slice(1).map(inData),
  );
  const joined = writeWhole(
    join(job.work, `${family}-train.conllu.gz`),
    Buffer.concat(firsts.map((path) => readFileSync(path))),
  );
  const words = [...firsts, ...others].reduce((sum, path) => sum + wordsIn(path), 0);
  const batches = Math.round(words / WORDS_PER_BATCH[job.fineTune ? "tuned" : "frozen"]);
  train(
    job,
    teacherOf(job, family),
    job.fineTune ? "teacher-tuned" : "teacher",
    ...["--train", joined, ...others, "--dev", inData(members[0].dev), "--max-batches", String(batches)],
    ...["--transformer", job.transformer, ...(job.fineTune ? ["--fine-tune"] : [])],
  );
}

/** Writes those of the shards that are missing. */
export async function label(
  job: Job,
  family: string,
  gold: readonly Sentence[],
  shards: readonly string[],
  sentencesOf: (shard: number) => string[][],
): Promise<void> {
  const teacher = await loadParser(teacherOf(job, family));
  for (const [shard, path] of shards.entries()) {
    if (existsSync(path)) continue;
    console.error(`Labelling ${path}.`);
    const trees: Sentence[] = [];
    for await (const tree of teacher.parseStream(sentencesOf(shard), {
      threads: Number(job.threads),
    }))
      trees.push(tree);
    blankForeignLabels(trees, gold);
    writeTrees(path, trees);
  }
}
