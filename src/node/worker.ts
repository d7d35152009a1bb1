// What each thread of a parser or a training run does.
import type { ProseReader, Stretch } from "../formats/markup/prose.ts";
import type { WorkerSetup } from "../pipeline/host.ts";
import { runJob } from "../pipeline/run-job.ts";
import { type Components, componentsOf } from "../pipeline/shared-model.ts";
import type { LentModel, ParsingTasks } from "../pipeline/threads.ts";
import { nodeHost } from "./host.ts";
import { joinKernels } from "./kernels.ts";
import { borrow, offerTasks } from "./pool.ts";

/** A worker keeps the models that it used last, and has room for all the ready ones. */
const MAX_MODELS = 16;
const models = new Map<number, Components>();

const parsingTasks: ParsingTasks = {
  async runJob({ model, loan, lent, job }) {
    let components = models.get(model);
    if (!components) {
      const { kernels, shared } = lent ?? (await borrow<LentModel>(loan));
      components = models.get(model) ?? componentsOf(joinKernels(kernels), shared);
    }
    // A Map lists its keys in the order in which they were added.
    models.delete(model);
    models.set(model, components);
    if (models.size > MAX_MODELS) models.delete([...models.keys()][0]);
    return runJob(components, job);
  },

  async readProse({ text, from, options }) {
    const stretches: Stretch[] = [];
    const reader = nodeHost.loadReader?.(from) as ProseReader;
    const reading = reader((stretch) => stretches.push(stretch), {
      ...options,
      file: "<input>",
      isKnownWord: () => false,
    });
    reading.push(text);
    reading.end();
    return { stretches, whyEmpty: reading.whyEmpty?.() ?? "" };
  },
};

export default offerTasks(async (setup: WorkerSetup) => {
  if (setup.role === "parse") return parsingTasks;
  const { trainingTasks } = await import("../train/optimize/tasks.ts");
  return trainingTasks(joinKernels(setup.kernels), setup.shared as never);
});
