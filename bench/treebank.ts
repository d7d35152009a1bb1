import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Sentence } from "../src/document/sentence.ts";
import { cutIntoBatches } from "../src/models/batches.ts";
import { Random } from "../src/nn/random.ts";
import { readSentences } from "../src/node/read-files.ts";

export async function readAll(path: string): Promise<Sentence[]> {
  const sentences: Sentence[] = [];
  for await (const sentence of readSentences(path)) sentences.push(sentence);
  return sentences;
}

/** The folder's train.conllu, gzipped or not. */
export function trainingFile(folder: string): string {
  const path = join(folder, "train.conllu");
  return existsSync(path) ? path : `${path}.gz`;
}

export const readTrainingSet = (folder: string): Promise<Sentence[]> => readAll(trainingFile(folder));

export const countWords = (sentences: readonly Sentence[]): number =>
  sentences.reduce((total, { words }) => total + words.length, 0);

/** Random sentences of at most `size` words in all, roots included. The seed decides which. */
export function sample(sentences: readonly Sentence[], size: number, seed: number): Sentence[] {
  return cutIntoBatches(new Random(seed).shuffled(sentences), ({ words }) => words.length + 1, size)[0];
}
