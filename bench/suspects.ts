// How many planted mistakes does `check --model` find?
// Usage: npx tsx bench/suspects.ts DEV.conllu.gz [MODEL]
// For each of three seeds, 50 words get another head and 50 another label, at random. Every tree stays a tree.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sentenceId } from "../src/document/comments.ts";
import { formatConllu, type Sentence, subtreeOf } from "../src/entries/index.ts";
import { checkTreebank } from "../src/entries/treebank.ts";
import { Random } from "../src/nn/random.ts";
import { readAll } from "./treebank.ts";

const CHANGES = 100;

/** Changes the sentences, and returns the sentence and number of each word that it changed. */
function plantMistakes(sentences: readonly Sentence[], random: Random): Set<string> {
  const pick = <Item>(items: readonly Item[]): Item => items[Math.floor(random.uniform() * items.length)];
  const attached = sentences.flatMap((sentence) =>
    sentence.words.filter(({ head }) => head !== 0).map((word) => ({ sentence, word })),
  );
  const planted = new Set<string>();
  for (const { sentence, word } of random.shuffled(attached)) {
    if (planted.size === CHANGES) break;
    if (planted.size % 2 === 0) {
      const below = subtreeOf(sentence, word);
      const heads = sentence.words.filter(
        (other) => other !== word && other.id !== word.head && !below.includes(other),
      );
      if (heads.length === 0) continue;
      word.head = pick(heads).id;
    } else {
      // Common labels are drawn most often, and are harder to find than rare ones.
      word.deprel = pick(attached.filter((other) => other.word.deprel !== word.deprel)).word.deprel;
    }
    planted.add(`${sentenceId(sentence)} ${word.id}`);
  }
  return planted;
}

const [path, model = "english"] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "rootward-suspects-"));
try {
  for (const seed of [1, 2, 3]) {
    const sentences = await readAll(path);
    const planted = plantMistakes(sentences, new Random(seed));
    const file = join(scratch, "changed.conllu");
    writeFileSync(file, sentences.map(formatConllu).join(""));
    const { suspects } = await checkTreebank(file, { model });
    const foundIn = (first: number): number =>
      new Set(
        suspects
          .slice(0, first)
          .map(({ sentence, word }) => `${sentence} ${word}`)
          .filter((key) => planted.has(key)),
      ).size;
    console.log(
      `Seed ${seed}: of ${CHANGES} changes, ${foundIn(100)} are among the first 100 suspects and ${foundIn(300)} among the first 300.`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true });
}
