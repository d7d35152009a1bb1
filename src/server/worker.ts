// What each of the server's threads runs. Each has its own parsers, so that a request never waits on another thread.
import { workerData } from "piscina";
import { type LoadOptions, loadParser } from "../entries/index.ts";
import { type Job, type Outcome, runJobs } from "./jobs.ts";

export interface WorkerModels {
  paths: [name: string, path: string][];
  options: Pick<LoadOptions, "backend" | "precision">;
}

async function start({ paths, options }: WorkerModels): Promise<(jobs: Job[]) => Promise<Outcome[]>> {
  const parsers = new Map();
  for (const [name, path] of paths) parsers.set(name, await loadParser(path, options));
  return (jobs) => runJobs(jobs, parsers);
}

// Piscina sends a thread no work until this has resolved.
export default start(workerData);
