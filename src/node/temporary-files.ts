import { rmSync } from "node:fs";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const unfinished = new Set<string>();

/** Sees that a file is removed if the process ends. The function returned removes it now, if it is still there. */
export function removeOnExit(path: string): () => void {
  if (unfinished.size === 0) {
    process.on("exit", removeAll);
    // First in line, so that a program's own `once` listener is still there to be counted.
    for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  }
  unfinished.add(path);
  return () => remove(path);
}

function remove(path: string): void {
  try {
    rmSync(path, { force: true });
  } catch {
    // A file that cannot be removed must not hide the error that led here.
  }
  unfinished.delete(path);
  if (unfinished.size > 0) return;
  process.off("exit", removeAll);
  for (const signal of SIGNALS) process.off(signal, onSignal);
}

function removeAll(): void {
  for (const path of unfinished) remove(path);
}

function onSignal(signal: NodeJS.Signals): void {
  // A program that handles the signal itself, to save a checkpoint say, decides when to end.
  if (process.listenerCount(signal) > 1) return;
  removeAll();
  process.kill(process.pid, signal);
}
