// What each worker thread runs.
import { workerData } from "piscina";
import { RootwardError } from "../document/errors.ts";
import type { Tasks, WorkerSetup } from "../pipeline/host.ts";
import { jobTasks } from "../pipeline/jobs.ts";
import { trainingTasks } from "../train/optimize/tasks.ts";
import { joinKernels } from "./kernels.ts";

/** Posting an error loses its class and code, so faults that the user can mend travel as data. */
export type Reply = { result: unknown } | { fault: { code: string; message: string } };

const ROLES = { parse: jobTasks, train: trainingTasks };

let tasks: Tasks | undefined;

export default function run({ task, input }: { task: string; input: never }): Reply {
  try {
    const { role, kernels, shared }: WorkerSetup = workerData;
    tasks ??= ROLES[role](joinKernels(kernels), shared as never);
    return { result: tasks[task](input) };
  } catch (error) {
    if (error instanceof RootwardError) return { fault: { code: error.code, message: error.message } };
    throw error;
  }
}
