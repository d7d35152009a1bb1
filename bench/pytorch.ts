// A transformer's forward pass in PyTorch, on one thread of another process. ROOTWARD_PYTHON names the Python to run.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const PYTHON = process.env.ROOTWARD_PYTHON ?? "python3";

export interface PyTorch {
  version: string;
  /** Gives the time of one pass over sentences of subwords. */
  secondsFor(sentences: readonly Iterable<number>[], precision: string): Promise<number>;
  close(): void;
}

export async function startPyTorch(folder: string): Promise<PyTorch> {
  const script = fileURLToPath(new URL("transformer-peer.py", import.meta.url));
  const peer = spawn(PYTHON, [script, folder, "1"], { stdio: ["pipe", "pipe", "inherit"] });
  const replies = createInterface({ input: peer.stdout })[Symbol.asyncIterator]();
  async function reply<Value>(): Promise<Value> {
    const { done, value } = await replies.next();
    if (done) throw new Error("PyTorch stopped. ROOTWARD_PYTHON must have test/oracle/requirements.txt installed.");
    return JSON.parse(value);
  }
  return {
    version: await reply(),
    secondsFor(sentences, precision) {
      peer.stdin.write(`${JSON.stringify({ precision, sentences: sentences.map((ids) => [...ids]) })}\n`);
      return reply();
    },
    close: () => peer.stdin.end(),
  };
}
