// A model remembers which sentences it was trained on, so that a later run does not measure it on them.
import { count } from "../../document/messages.ts";
import { totalWords } from "../../models/batches.ts";
import type { Example } from "../../models/network.ts";
import { hashOf } from "../../text/forms/hashed.ts";

/** A hash of this length tells sentences apart, but is too short to work a sentence out from. */
const HASH_BYTES = 3;
/** A dev set counts as new if this share of its words is, since any two sets share short sentences such as "Thanks." */
const MIN_UNSEEN_SHARE = 0.95;

/** Words that were split or joined since still make the same sentence. */
const fingerprintOf = ({ forms }: Example): number => hashOf(forms.join("")) >>> (32 - 8 * HASH_BYTES);

function fingerprintsIn(record: Uint8Array): Set<number> {
  const fingerprints = new Set<number>();
  for (let at = 0; at < record.length; at += HASH_BYTES)
    fingerprints.add(record.subarray(at, at + HASH_BYTES).reduce((value, byte) => 256 * value + byte));
  return fingerprints;
}

/** The record with more sentences in it, as sorted big-endian hashes. */
export function withLearnt(record: Uint8Array | undefined, examples: readonly Example[]): Uint8Array {
  const all = new Set([...fingerprintsIn(record ?? new Uint8Array()), ...examples.map(fingerprintOf)]);
  const sorted = Uint32Array.from(all).sort();
  return Uint8Array.from(
    { length: HASH_BYTES * sorted.length },
    (_, at) => sorted[Math.floor(at / HASH_BYTES)] >>> (8 * (HASH_BYTES - 1 - (at % HASH_BYTES))),
  );
}

export function notLearnt(record: Uint8Array, examples: readonly Example[]): Example[] {
  const learnt = fingerprintsIn(record);
  return examples.filter((example) => !learnt.has(fingerprintOf(example)));
}

/** A warning if the model has learnt enough of the dev set to spoil its scores. */
export function devCaveat(record: Uint8Array, dev: readonly Example[]): string | null {
  const unseen = notLearnt(record, dev);
  if (totalWords(unseen) >= MIN_UNSEEN_SHARE * totalWords(dev)) return null;
  const problem = `The model of \`init\` has already learnt ${dev.length - unseen.length} of the ${count(dev.length, "dev sentence")}`;
  return `Warning: ${problem}, so the dev scores are too high. Give \`dev\` with sentences that it has never seen.`;
}
