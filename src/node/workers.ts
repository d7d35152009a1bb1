import { Piscina } from "piscina";
import { RootwardError } from "../document/errors.ts";
import type { Tasks, WorkerSetup, Workers } from "../pipeline/host.ts";
import { packagePath } from "./package.ts";
import type { Reply } from "./worker.ts";

export function startWorkers<Offered extends Tasks>(setup: WorkerSetup, count: number): Workers<Offered> {
  const pool = new Piscina({
    filename: packagePath("dist", "worker.js"),
    workerData: setup,
    minThreads: count,
    maxThreads: count,
    // The caller's flags, such as --input-type or --inspect, are not meant for its workers.
    execArgv: [],
    recordTiming: false,
    // A worker's garbage dies young, so an eighth of V8's usual nursery is as fast, and spares 40 MB a thread.
    resourceLimits: { maxYoungGenerationSizeMb: 6 },
  });
  // A worker that dies fails its task too, which is where the error is reported.
  pool.on("error", () => {});
  return {
    async run(task, input) {
      const reply: Reply = await pool.run({ task, input });
      if ("fault" in reply) throw new RootwardError(reply.fault.code, reply.fault.message);
      return reply.result as never;
    },
    close: () => pool.destroy(),
  };
}
