// What each of the server's threads runs. Each has its own parsers, so that a request never waits on another thread.
import { type LoadOptions, loadParser, type Parser } from "../entries/index.ts";
import { isAuto } from "../node/languages/ready-models.ts";
import { offerTasks } from "../node/pool.ts";
import type { OfferedModel } from "./catalogue.ts";
import { type Job, type Outcome, runJobs } from "./jobs.ts";

export interface WorkerModels {
  models: readonly OfferedModel[];
  options: Pick<LoadOptions, "backend" | "precision">;
}

export type ServerTasks = { runJobs(jobs: Job[], isCancelled: () => boolean): Promise<Outcome[]> };

export default offerTasks(async ({ models, options }: WorkerModels): Promise<ServerTasks> => {
  const parsers = new Map<string, Parser>();
  async function load({ name, path }: OfferedModel): Promise<void> {
    // A warning about one client's text is of no use in the server's log.
    if (!parsers.has(name)) parsers.set(name, await loadParser(path, { ...options, onNotice() {} }));
  }
  for (const model of models.filter(({ isLazy }) => !isLazy)) await load(model);
  const choosing = new Set(models.filter(({ path }) => isAuto(path)).map(({ name }) => name));
  return {
    async runJobs(jobs, isCancelled) {
      // A model that cannot be loaded fails its own jobs, and no others.
      const failures = new Map<string, Outcome>();
      for (const model of models.filter(({ name }) => jobs.some((job) => job.model === name)))
        await load(model).catch((error: unknown) => failures.set(model.name, { bug: String(error) }));
      const outcomes = await runJobs(
        jobs.filter(({ model }) => !failures.has(model)),
        parsers,
        isCancelled,
        choosing,
      );
      return jobs.map(({ model }) => failures.get(model) ?? (outcomes.shift() as Outcome));
    },
  };
});
