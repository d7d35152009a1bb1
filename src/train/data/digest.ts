import type { TrainingData } from "./read.ts";

/** Checkpoints keep a digest of the examples' JSON, so the order of these keys must never change. */
const COLUMN_ORDER = Object.fromEntries(
  "forms upos xpos feats heads deprels lemmas treebank".split(" ").map((key) => [key, undefined]),
);

/** Everything in the data that bears on the parser, and nothing about where it came from. */
export function* contentOf({ train, silver, portions, dev, vectors }: TrainingData): Iterable<string | Uint8Array> {
  if (portions.count > 1) yield `${portions.count} portions with the hash ${portions.hash}`;
  for (const examples of silver.length > 0 ? [train, dev, silver] : [train, dev]) {
    for (const { location: _location, prepared: _prepared, subwords: _subwords, ...columns } of examples)
      yield JSON.stringify({ ...COLUMN_ORDER, ...columns });
    yield "\n";
  }
  if (!vectors) return;
  yield JSON.stringify(vectors.words);
  yield new Uint8Array(vectors.values.buffer, vectors.values.byteOffset, vectors.values.byteLength);
}
