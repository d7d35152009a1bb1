// How both recipes train a model. Run them with `node --import tsx`, since the command `tsx` would kill a run on Ctrl-C,
// before it has saved its checkpoint.
import { existsSync } from "node:fs";
import { type TrainingOptions, train } from "../../src/entries/train.ts";

const stop = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());

/** A model that exists is finished. Otherwise its run begins, or goes on from its checkpoint. */
export async function make(out: string, optionsOf: () => Omit<TrainingOptions, "out">): Promise<void> {
  if (existsSync(out)) return;
  const result = await train(
    { ...optionsOf(), out, resume: true },
    {
      signal: stop.signal,
      onNotice: console.error,
      onProgress: (progress) =>
        progress.stage !== "download" && progress.batches % 50 === 0 && console.error(JSON.stringify(progress)),
    },
  );
  console.log(out, JSON.stringify(result));
}
