// What each thread of a parser or a training run does.
import type { WorkerSetup } from "../pipeline/host.ts";
import { jobTasks } from "../pipeline/jobs.ts";
import { trainingTasks } from "../train/optimize/tasks.ts";
import { joinKernels } from "./kernels.ts";
import { offerTasks } from "./pool.ts";

const ROLES = { parse: jobTasks, train: trainingTasks };

export default offerTasks(({ role, kernels, shared }: WorkerSetup) =>
  ROLES[role](joinKernels(kernels), shared as never),
);
