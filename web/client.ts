// The page's side of the worker.
import type { Call, Reply, Tasks } from "./tasks.ts";

export type Ask = <Name extends keyof Tasks>(task: Name, ...inputs: Parameters<Tasks[Name]>) => ReturnType<Tasks[Name]>;

/** `onLoading` gets the share of the model that has come. A worker that fails to start is tried again at the next call. */
export function workerClient(onLoading: (share: number) => void): Ask {
  const open = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let worker: Worker | undefined;
  let lastId = 0;

  function start(): Worker {
    const started = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    started.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
      if ("loaded" in data) return onLoading(data.loaded);
      if ("error" in data) open.get(data.id)?.reject(new Error(data.error));
      else open.get(data.id)?.resolve(data.result);
      open.delete(data.id);
    });
    started.addEventListener("error", () => {
      worker = undefined;
      for (const { reject } of open.values()) reject(new Error("The parser could not start. Check the connection."));
      open.clear();
    });
    return started;
  }

  return (task, ...inputs) =>
    new Promise((resolve, reject) => {
      open.set(++lastId, { resolve, reject });
      worker ??= start();
      worker.postMessage({ id: lastId, task, inputs } satisfies Call);
    }) as never;
}
