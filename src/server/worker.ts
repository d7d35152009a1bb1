// What each of the server's threads runs. Each has its own parsers, so that a request never waits on another thread.
import { type LoadOptions, loadParser, type Parser } from "../entries/index.ts";
import { offerTasks } from "../node/pool.ts";
import { type Job, type Outcome, runJobs } from "./jobs.ts";

export interface WorkerModels {
  paths: [name: string, path: string][];
  options: Pick<LoadOptions, "backend" | "precision">;
}

export type ServerTasks = { runJobs(jobs: Job[], isCancelled: () => boolean): Promise<Outcome[]> };

export default offerTasks(async ({ paths, options }: WorkerModels): Promise<ServerTasks> => {
  const parsers = new Map<string, Parser>();
  for (const [name, path] of paths) parsers.set(name, await loadParser(path, options));
  return { runJobs: (jobs, isCancelled) => runJobs(jobs, parsers, isCancelled) };
});
