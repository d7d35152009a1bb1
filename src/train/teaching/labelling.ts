// A teacher labels paragraphs, a file of trees at a time. A file is named after a digest of the teacher and its text, so
// a later run finds what is already done.
import type { Sentence } from "../../document/sentence.ts";
import { formatConllu } from "../../formats/conllu-writer.ts";
import { cutIntoBatches } from "../../models/batches.ts";
import type { Parser } from "../../pipeline/parser.ts";
import type { TrainingHost } from "../host.ts";
import type { TrainingControls } from "../network.ts";

/** A file has the trees of this many characters, which a large model labels in about a minute. */
const FILE_LENGTH = 200_000;

export interface Labelling extends TrainingControls {
  host: TrainingHost;
  teacher: Parser;
  /** This differs between any two teachers. */
  identity: string;
  folder: string;
  threads: number | undefined;
}

/** Labels paragraphs from the first on, until they have `wanted` words or run out. Returns the files. */
export async function label(
  { host, teacher, identity, folder, threads, onProgress, signal }: Labelling,
  paragraphs: readonly string[],
  wanted: number,
): Promise<string[]> {
  const { order, columns } = teacher.info.model;
  const options = { order, entities: columns.includes("entities"), from: "paragraphs", threads, signal } as const;
  const texts = cutIntoBatches(paragraphs, ({ length }) => length, FILE_LENGTH).map((own) => own.join("\n"));
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  const files: string[] = [];
  let [words, read, newWords, seconds] = [0, 0, 0, 0];

  async function labelled(text: string, path: string): Promise<Sentence[]> {
    const [trees, began] = [[] as Sentence[], performance.now()];
    for await (const tree of teacher.parseStream([text], options)) trees.push(tree);
    await host.writeFile(path, trees.map(formatConllu));
    seconds += (performance.now() - began) / 1000;
    newWords += trees.reduce((sum, tree) => sum + tree.words.length, 0);
    return trees;
  }

  for (const text of texts) {
    if (words >= wanted) break;
    const path = `${folder}/${host.digest([identity, text]).slice(0, 16)}.conllu.gz`;
    for await (const tree of host.exists(path) ? host.readSentences(path, {}) : await labelled(text, path))
      words += tree.words.length;
    files.push(path);
    read += text.length;
    if (newWords === 0) continue;
    const [done, wordsPerSecond] = [Math.min(1, Math.max(words / wanted, read / length)), newWords / seconds];
    const secondsLeft = (words / done - words) / wordsPerSecond;
    const unscored = { batches: 0, epoch: 1, dev: null, best: null, evaluated: false };
    onProgress?.({ stage: "labelling", done, secondsLeft, wordsPerSecond, ...unscored });
  }
  return files;
}
