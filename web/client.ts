// The page's side of the worker, and the messages between the two.

import { nameOfLanguage } from "../src/document/language-names.ts";
import { type ErrorCode, RootwardError } from "../src/entries/common.ts";
import type { Engine, Supplies } from "./model/engine.ts";

/** The build lists the models in the package's `models/` folder. */
declare const READY_MODELS: Supplies["ready"];
export const READY = READY_MODELS;

export const nameOfModel = (model: string | File): string =>
  typeof model === "string" ? nameOfLanguage(model) : model.name;

export type Call = { id: number; task: keyof Engine; inputs: unknown[] };
/** `share` says how much of a model has come, and is NaN until that is known. */
export type Loading = { name: string; share: number } | null;
export type Reply =
  { id: number; result: unknown } | { id: number; code: ErrorCode; message: string } | { loading: Loading };

/** A worker that fails to start is tried again at the next call. */
export function workerEngine(onLoading: (loading: Loading) => void): Engine {
  const open = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  let worker: Worker | undefined;
  let lastId = 0;

  function start(): Worker {
    const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    started.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if ("loading" in data) return onLoading(data.loading);
      if ("result" in data) open.get(data.id)?.resolve(data.result as never);
      else open.get(data.id)?.reject(new RootwardError(data.code, data.message));
      open.delete(data.id);
    });
    started.addEventListener("error", () => {
      worker = undefined;
      const failure = new RootwardError("DOWNLOAD_FAILED", "The parser could not start. Check the connection.");
      for (const { reject } of open.values()) reject(failure);
      open.clear();
    });
    return started;
  }

  function ask(task: keyof Engine, ...inputs: unknown[]): Promise<never> {
    worker ??= start();
    worker.postMessage({ id: ++lastId, task, inputs } satisfies Call);
    return new Promise((resolve, reject) => open.set(lastId, { resolve, reject }));
  }
  return new Proxy({} as Engine, { get: (_, task: keyof Engine) => ask.bind(null, task) });
}
