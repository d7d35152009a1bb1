// What the commands and the server need of the pipeline, beyond the public `Parser`.
export type { Languages } from "../pipeline/languages.ts";
export { checkOptionsFor } from "../pipeline/parse-options.ts";
export { parserOf } from "../pipeline/parser.ts";
export type { Pipeline } from "../pipeline/pipeline.ts";
export { type Job, type JobResult, type Written, wordsInJob } from "../pipeline/run-job.ts";
export type { LoadedModel } from "../pipeline/shared-model.ts";
export { readersAhead, startThreads, type Threads } from "../pipeline/threads.ts";
export { createModelLoader, loadPipeline, loadSharingPipeline, pipelineOf } from "./languages/load.ts";
