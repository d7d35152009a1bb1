// A family's teacher, and the trees that it makes.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { loadParser, type Sentence } from "../../src/entries/index.ts";
import { LANGUAGES, treebankName } from "./languages.ts";
import { blankForeignLabels } from "./rewrites.ts";
import { treesIn } from "./text.ts";
import { train, treebank, type Workshop, writeTrees } from "./workshop.ts";

/** A teacher trains for as many batches as its gold words divided by this. */
const WORDS_PER_BATCH = { frozen: 70, tuned: 160 };
/** The teacher reads a first treebank of fewer words than this twice, so that the larger ones do not drown it. */
const SMALL_TREEBANK = 15_000;

const wordsIn = (path: string): number => treesIn(path).reduce((sum, { words }) => sum + words.length, 0);
const teacherOf = ({ work }: Workshop, family: string): string => join(work, `${family}.safetensors`);

/** The languages' first treebanks are parts of one, so that the teacher annotates each language as its own does. */
export function trainTeacher(workshop: Workshop, family: string): void {
  if (existsSync(teacherOf(workshop, family))) return;
  const inData = (path: string): string => join(workshop.data, path);
  const members = Object.entries(LANGUAGES).filter(([, language]) => language.family === family);
  const parts = members.flatMap(([language, { treebanks, hasTwoScripts }]) =>
    treebanks.slice(0, hasTwoScripts ? 1 : undefined).map((path, place) => {
      const words = wordsIn(inData(path));
      const weight = place === 0 && words < SMALL_TREEBANK ? 2 : 1;
      return {
        words: weight * words,
        flags: treebank(place === 0 ? family : treebankName(path), inData(path), { language, weight }),
      };
    }),
  );
  const words = parts.reduce((sum, part) => sum + part.words, 0);
  const batches = Math.round(words / WORDS_PER_BATCH[workshop.fineTune ? "tuned" : "frozen"]);
  train(
    workshop,
    teacherOf(workshop, family),
    workshop.fineTune ? "teacher-tuned" : "teacher",
    ...[...parts.flatMap(({ flags }) => flags), "--dev", inData(members[0][1].dev), "--max-batches", String(batches)],
    ...["--transformer", workshop.transformer, ...(workshop.fineTune ? ["--fine-tune"] : [])],
  );
}

/** Writes those of the shards that are missing. */
export async function label(
  workshop: Workshop,
  family: string,
  gold: readonly Sentence[],
  shards: readonly string[],
  sentencesOf: (shard: number) => string[][],
): Promise<void> {
  const teacher = await loadParser(teacherOf(workshop, family));
  for (const [shard, path] of shards.entries()) {
    if (existsSync(path)) continue;
    console.error(`Labelling ${path}.`);
    const trees: Sentence[] = [];
    for await (const tree of teacher.parseStream(sentencesOf(shard), {
      threads: Number(workshop.threads),
    }))
      trees.push(tree);
    blankForeignLabels(trees, gold);
    writeTrees(path, trees);
  }
}
