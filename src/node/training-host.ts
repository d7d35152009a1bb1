import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { appendFile, mkdir, rm } from "node:fs/promises";
import { parserOf } from "../pipeline/parser.ts";
import type { TrainingHost } from "../train/host.ts";
import { explained } from "./file-errors.ts";
import { modelPath, nodeHost } from "./host.ts";
import { createModelLoader, pipelineOf } from "./languages/load.ts";
import { checkReadable, readBytes, readSentences, readText } from "./read-files.ts";
import { checkWritable, isSameFile, writeFileAtomically } from "./write-files.ts";

async function writing(path: string, work: Promise<unknown>): Promise<void> {
  await work.catch((error: unknown) => {
    throw explained(error, "write", path);
  });
}

export const nodeTrainingHost: TrainingHost = {
  ...nodeHost,
  checkReadable,
  checkWritable,
  readBytes,
  readText,
  readSentences,
  writeFile: writeFileAtomically,
  appendFile: (path, text) => writing(path, appendFile(path, text)),
  makeFolder: (path) => writing(path, mkdir(path, { recursive: true })),
  isSameFile,
  modelPath,
  exists: existsSync,
  remove: (path) => rm(path, { force: true }),
  findTransformer: async (wanted, controls) =>
    (await import("./hub/transformers.ts")).findTransformer(wanted, controls),
  findTransformerAgain: async (source, path, controls) =>
    (await import("./hub/transformers.ts")).findTransformerAgain(source, path, controls),
  async loadTeacher(path, options) {
    const remedyFor = (): string => "A student needs text in its teacher's language.";
    return parserOf(pipelineOf({ ...(await createModelLoader(options)(path)), remedyFor }, options));
  },
  digest(parts) {
    const hash = createHash("sha256");
    for (const part of parts) hash.update(part);
    return hash.digest("hex");
  },
};
