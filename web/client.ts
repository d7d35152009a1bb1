// The page's side of the worker.
import type { Reply, Request, Tasks } from "./messages.ts";

export type Ask = <Name extends keyof Tasks>(task: Name, input: Parameters<Tasks[Name]>[0]) => ReturnType<Tasks[Name]>;

/** `onLoading` gets the share of the model that has come. */
export function startWorker(onLoading: (share: number) => void): Ask {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const open = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  let lastId = 0;
  worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => {
    if ("loaded" in data) return onLoading(data.loaded);
    if ("error" in data) open.get(data.id)?.reject(Object.assign(new Error(data.error), { name: data.code }));
    else open.get(data.id)?.resolve(data.result);
    open.delete(data.id);
  });
  worker.addEventListener("error", () => {
    for (const { reject } of open.values()) reject(new Error("The parser could not start in this browser."));
  });
  return (task, input) =>
    new Promise((resolve, reject) => {
      open.set(++lastId, { resolve, reject });
      worker.postMessage({ id: lastId, task, input } satisfies Request);
    }) as never;
}
