// Talks to a network in PyTorch, under the Python that ROOTWARD_PYTHON names.
import { spawn } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { Example } from "../src/models/network.ts";

export interface Peer {
  /** Takes the network and its weights from a model file, and returns PyTorch's version. */
  load(model: Uint8Array): Promise<string>;
  train(examples: readonly Example[], bf16: boolean): Promise<{ seconds: number }>;
  /** `searchSeconds` is the part of `seconds` that Chu-Liu-Edmonds took, in NumPy. */
  parse(
    examples: readonly Example[],
    bf16: boolean,
  ): Promise<{ seconds: number; searchSeconds: number; heads: number[][] }>;
  close(): void;
}

/**
 * By default glibc hands large tensors back to the system, and a training step then loses a quarter of its time to
 * page faults. Rootward keeps its memory between batches, so its peer should too.
 */
const KEEP_FREED_MEMORY = { MALLOC_MMAP_MAX_: "0", MALLOC_TRIM_THRESHOLD_: String(2 ** 34) };

export function startPeer(name: string, threads: number): Peer {
  const script = fileURLToPath(new URL(name, import.meta.url));
  const child = spawn(process.env.ROOTWARD_PYTHON ?? "python3", [script, String(threads)], {
    stdio: ["pipe", "pipe", "inherit"],
    env: { ...KEEP_FREED_MEMORY, ...process.env },
  });
  // A peer that has died is reported where its reply is missed.
  for (const emitter of [child, child.stdin]) emitter.on("error", () => {});
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();

  async function ask<Reply>(request: object): Promise<Reply> {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await replies.next();
    if (done) throw new Error("PyTorch stopped. ROOTWARD_PYTHON must have test/oracle/requirements.txt installed.");
    return JSON.parse(value);
  }

  return {
    async load(model) {
      const folder = await mkdtemp(join(tmpdir(), "rootward-"));
      try {
        const path = join(folder, "model.safetensors");
        await writeFile(path, model);
        return (await ask<{ version: string }>({ task: "load", path })).version;
      } finally {
        await rm(folder, { recursive: true });
      }
    },
    train: (examples, bf16) => ask({ task: "train", examples, bf16 }),
    parse: (examples, bf16) => ask({ task: "parse", examples, bf16 }),
    close: () => child.stdin.end(),
  };
}
