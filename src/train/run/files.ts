// The files of a run: what goes beside the model, and what must not be overwritten.
import { RootwardError, UsageError } from "../../document/errors.ts";
import type { TrainingHost } from "../host.ts";
import { pathsOf, type TrainingOptions } from "../options.ts";

const beside = (out: string, ending: string): string => `${out.replace(/\.safetensors$/, "")}.${ending}`;

export const checkpointPath = (out: string): string => beside(out, "checkpoint.safetensors");
export const logPath = (out: string): string => beside(out, "log.jsonl");
export const prunerPath = (out: string): string => beside(out, "pruner.safetensors");
export const lessonPath = (out: string): string => beside(out, "lesson");

export function checkNoneUnfinished(host: TrainingHost, { resume }: TrainingOptions, path: string): void {
  if (resume || !host.exists(path)) return;
  const remedy = "Add `resume` to continue it, or delete the file to start afresh.";
  throw new RootwardError("CHECKPOINT_EXISTS", `${path} holds an unfinished run. ${remedy}`);
}

/** `models` are all the model files that the run will write. */
export function checkFiles(host: TrainingHost, options: TrainingOptions, models: readonly string[]): void {
  const { silver, text, lexicon, abbreviations, vectors, pruner, config } = options;
  const treebanks = [options, ...(options.treebanks ?? [])];
  const annotated = treebanks.flatMap(({ train, dev, entities, devEntities }) => [train, dev, entities, devEntities]);
  const inputs = [...annotated, silver, text, lexicon, abbreviations, vectors, pruner, config].flatMap(pathsOf);
  for (const path of inputs) host.checkReadable(path);
  const isData = (path: string): boolean =>
    /\.(conll[ux]?|iob2?|txt|vec|gz)$/i.test(path) || inputs.some((input) => host.isSameFile(input, path));
  const data = models.flatMap((out) => [out, logPath(out)]).find(isData);
  if (data !== undefined) {
    throw new UsageError(
      "BAD_OPTION",
      `${data} names data, not a model. Give \`out\` a new name that ends in .safetensors.`,
    );
  }
  for (const option of ["init", "teacher"] as const) {
    const model = options[option];
    if (model !== undefined && models.some((out) => host.isSameFile(out, host.modelPath(model))))
      throw new UsageError("BAD_OPTION", `${options.out} is the model of \`${option}\`. Give \`out\` another name.`);
  }
  for (const out of models) {
    host.checkWritable(out);
    checkNoneUnfinished(host, options, checkpointPath(out));
  }
}
