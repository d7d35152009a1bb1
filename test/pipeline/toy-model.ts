import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { train } from "../../src/entries/train.ts";
import { TINY, toyTreebank } from "../toy-treebank.ts";

/** The bytes of a model that has had a few batches of the toy treebank. */
export async function toyModel({ set, ...options } = {}, sizes = TINY) {
  const folder = mkdtempSync(join(tmpdir(), "rootward-"));
  const out = join(folder, "toy.safetensors");
  try {
    await train({ train: toyTreebank(100), out, threads: 1, maxBatches: 25, ...options, set: { ...sizes, ...set } });
    return readFileSync(out);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
