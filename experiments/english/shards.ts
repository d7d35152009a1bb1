// The unlabelled text, in a fixed order and cut into shards, so that a larger run only adds shards.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Random } from "../../src/nn/random.ts";

export const SHARD_WORDS = 250_000;

/** How soon each source's paragraphs come. Informal writing and news are nearest to what users bring. */
const PACE_OF = {
  "qa-startups": 1,
  "qa-misc": 4,
  "news-onestop": 4,
  "speeches-sotu": 1,
  "dialogue-sgd": 0.8,
  "fiction-eltec": 0.6,
  wikipedia: 0.55,
  "technical-peps": 0.4,
};

/** Each shard is text with a paragraph a line. */
export function* shardsOf(folder: string): Iterable<string> {
  const paragraphs = Object.entries(PACE_OF).flatMap(([source, pace]) => {
    const random = new Random(source);
    const lines = gunzipSync(readFileSync(join(folder, `${source}.txt.gz`)))
      .toString()
      .trim()
      .split("\n");
    return lines.map((text) => ({ text, turn: random.uniform() / pace }));
  });
  let [shard, words] = ["", 0];
  for (const { text } of paragraphs.sort((a, b) => a.turn - b.turn)) {
    shard += `${text}\n`;
    words += text.split(" ").length;
    if (words < SHARD_WORDS) continue;
    yield shard;
    [shard, words] = ["", 0];
  }
  if (words > 0) yield shard;
}
