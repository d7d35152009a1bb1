export { type CorpusControls, type CorpusOptions, corpusStatus, submitCorpus, workOnQueue } from "../corpus/run.ts";
export type { CorpusStatus } from "../corpus/status.ts";
