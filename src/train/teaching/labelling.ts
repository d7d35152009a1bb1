// A teacher labels extracts, each into a file of trees. A file is named after a digest of the teacher and its text, so
// a later run finds what is already done.
import { count } from "../../document/messages.ts";
import type { Sentence } from "../../document/sentence.ts";
import { formatConllu } from "../../formats/conllu-writer.ts";
import type { Parser } from "../../pipeline/parser.ts";
import type { TrainingHost } from "../host.ts";
import type { TrainingControls } from "../network.ts";
import type { TreebankOptions } from "../options.ts";
import type { Extract } from "./sample.ts";

/** A student reads a short file of text more often, up to `times`, until the file has this `share` of the labelled words. */
const SHORT_FILE = { share: 0.05, times: 4 };

export interface Labelling extends TrainingControls {
  host: TrainingHost;
  teacher: Parser;
  /** The teacher's record of its own training, which tells it from other teachers. */
  identity: string;
  folder: string;
  threads: number | undefined;
}

/** Labels extracts from the first on, until they have `wanted` words or run out. Returns the trees of each file of text. */
export async function label(
  { host, teacher, identity, folder, threads, onProgress, onNotice, signal }: Labelling,
  extracts: readonly Extract[],
  wanted: number,
): Promise<TreebankOptions[]> {
  const { order, columns } = teacher.info.model;
  const options = { order, entities: columns.includes("entities"), from: "paragraphs", threads, signal } as const;
  const length = extracts.reduce((sum, { text }) => sum + text.length, 0);
  const byFile = new Map<string, { train: string[]; words: number }>();
  let [words, read, newWords, seconds] = [0, 0, 0, 0];

  async function labelled(text: string, path: string): Promise<Sentence[]> {
    const [trees, began] = [[] as Sentence[], performance.now()];
    for await (const tree of teacher.parseStream([text], options)) trees.push(tree);
    await host.writeFile(path, trees.map(formatConllu));
    seconds += (performance.now() - began) / 1000;
    newWords += trees.reduce((sum, tree) => sum + tree.words.length, 0);
    return trees;
  }

  for (const { file, text } of extracts) {
    if (words >= wanted) break;
    const path = `${folder}/${host.digest([identity, text]).slice(0, 16)}.conllu.gz`;
    const own = byFile.get(file) ?? { train: [], words: 0 };
    byFile.set(file, own);
    own.train.push(path);
    for await (const tree of host.exists(path) ? host.readSentences(path, {}) : await labelled(text, path)) {
      own.words += tree.words.length;
      words += tree.words.length;
    }
    read += text.length;
    if (newWords === 0) continue;
    const [done, wordsPerSecond] = [Math.min(1, Math.max(words / wanted, read / length)), newWords / seconds];
    const secondsLeft = (words / done - words) / wordsPerSecond;
    const unscored = { batches: 0, epoch: 1, dev: null, best: null, evaluated: false };
    onProgress?.({ stage: "labelling", done, secondsLeft, wordsPerSecond, ...unscored });
  }
  const unread = new Set(extracts.map(({ file }) => file).filter((file) => !byFile.has(file)));
  if (unread.size > 0) {
    const problem = `The teacher had labelled enough before it reached ${count(unread.size, "file")}, such as ${[...unread][0]}.`;
    onNotice?.(`${problem} Join files of one kind, or raise silver.taughtWords.`);
  }
  return Array.from(byFile.values(), (own) => ({
    name: "lesson",
    train: own.train,
    weight: Math.max(1, Math.min(SHORT_FILE.times, Math.round((SHORT_FILE.share * words) / own.words))),
    encoding: "utf-8",
  }));
}
