// What a student gets from its teacher: labelled text, and word vectors.
import { count } from "../../document/messages.ts";
import type { Model } from "../../pipeline/model-file.ts";
import type { TrainingHost } from "../host.ts";
import type { TrainingControls } from "../network.ts";
import { pathsOf, type TrainingOptions, type TreebankOptions } from "../options.ts";
import { lessonPath } from "../run/files.ts";
import type { TrainingSettings } from "../settings.ts";
import { inheritTransformer } from "../transformer.ts";
import { label } from "./labelling.ts";
import { sampleExtracts } from "./sample.ts";
import { commonWords, encodeVectors, sentencesIn } from "./vectors.ts";

/** The sample has this many characters for each word that is to be labelled, which is enough in any language. */
const CHARACTERS_PER_WORD = 12;

export type TeachingOptions = TrainingOptions & { teacher: string };

/** Returns the labelled text. The vectors are written only if they are given a path. */
export async function prepareLesson(
  host: TrainingHost,
  options: TeachingOptions,
  model: Model,
  { silver: { taughtWords }, vectorLimit }: TrainingSettings,
  vectorPath: string | undefined,
  controls: TrainingControls,
): Promise<TreebankOptions[]> {
  const { backend = "auto", threads } = options;
  const readText = (file: string): AsyncIterable<string> => host.readText(file, options);
  const extracts = await sampleExtracts(pathsOf(options.text), readText, CHARACTERS_PER_WORD * taughtWords);
  const { onProgress, onNotice, signal } = controls;
  const teacher = await host.loadTeacher(options.teacher, { backend, onProgress, onNotice, signal });
  try {
    const folder = lessonPath(options.out);
    onNotice?.(`The teacher labels up to ${count(taughtWords, "word")}, which are kept in ${folder}.`);
    const identity = JSON.stringify([model.provenance, model.calibrations]);
    const trees = await label({ ...controls, host, teacher, identity, folder, threads }, extracts, taughtWords);
    const transformer = vectorPath && (await inheritTransformer(host, model, options.teacher, controls));
    if (!transformer) return trees;
    try {
      const kernels = await host.loadKernels(backend);
      const sentences = sentencesIn(kernels, model, extracts);
      const words = commonWords(sentences, vectorLimit);
      onNotice?.(`The teacher's transformer makes vectors for ${count(words.length, "word")}.`);
      await host.writeFile(vectorPath, await encodeVectors(kernels, transformer, words, sentences, signal));
    } finally {
      transformer.close();
    }
    return trees;
  } finally {
    await teacher.close();
  }
}
