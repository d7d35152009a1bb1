// Does `select` teach a parser more than random choice, for the same number of corrected words?
// Usage: npx tsx bench/selection.ts TREEBANK_FOLDER [SEED...]
// A model learns from 200 random sentences, and the rest of the training set plays the raw text. Correcting a sentence
// is revealing its gold tree. Each way of choosing adds the same number of words, and a new model is trained.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sentenceId } from "../src/document/comments.ts";
import type { Sentence } from "../src/document/sentence.ts";
import { train } from "../src/entries/train.ts";
import { selectSentences } from "../src/entries/treebank.ts";
import { Random } from "../src/nn/random.ts";
import { countWords, readAll, readTrainingSet, trainingFile } from "./treebank.ts";

const FIRST_SENTENCES = 200;
const CORRECTED_WORDS = 5000;
/** A small network, without a segmenter or a lemmatizer, so that each of the nine runs takes about a minute. */
const SHORT_RUN = {
  words: { size: 48 },
  characters: { hiddenSize: 96, size: 48 },
  encoder: { size: 64 },
  arcs: { size: 64 },
  labels: { size: 32 },
  segmenter: { enabled: false },
  lemmatizer: { enabled: false },
  batch: { words: 400 },
  optimizer: { rate: 0.006 },
  warmupBatches: 40,
  evaluateEvery: 10_000,
};

const [folder, ...seeds] = process.argv.slice(2);
const treebank = await readTrainingSet(folder);
const dev = await readAll(trainingFile(folder).replace(/train(?=\.conllu[.gz]*$)/, "dev"));
const goldOf = new Map(treebank.map((sentence) => [sentenceId(sentence), sentence]));
const scratch = mkdtempSync(join(tmpdir(), "rootward-selection-"));
const model = join(scratch, "model.safetensors");

async function lasAfter(sentences: Sentence[], maxBatches: number, seed: number): Promise<number> {
  return (await train({ train: sentences, dev, out: model, maxBatches, seed, threads: 1, set: SHORT_RUN })).dev.LAS;
}

/** The first sentences that fit in the budget. */
function affordable(sentences: readonly Sentence[]): Sentence[] {
  let left = CORRECTED_WORDS;
  return sentences.filter(({ words }) => {
    const fits = words.length <= left;
    if (fits) left -= words.length;
    return fits;
  });
}

try {
  for (const seed of seeds.length > 0 ? seeds.map(Number) : [1, 2, 3]) {
    const shuffled = new Random(seed).shuffled(treebank);
    const [first, pool] = [shuffled.slice(0, FIRST_SENTENCES), shuffled.slice(FIRST_SENTENCES)];
    console.log(`Seed ${seed}, ${FIRST_SENTENCES} sentences: dev LAS ${await lasAfter(first, 400, seed)}`);
    const selected = await selectSentences(pool, { count: 600, model, threads: 1 });
    const orders = { select: selected.map((sentence) => goldOf.get(sentenceId(sentence)) as Sentence), random: pool };
    for (const [name, order] of Object.entries(orders)) {
      const added = affordable(order);
      const las = await lasAfter([...first, ...added], 700, seed);
      console.log(`Seed ${seed}, ${name} adds ${countWords(added)} words in ${added.length} sentences: dev LAS ${las}`);
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}
