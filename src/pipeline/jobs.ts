// A whole job, from pieces of text to their trees, as any thread does it.
import { RootwardError } from "../document/errors.ts";
import type { Prediction } from "../models/network.ts";
import type { Kernels } from "../nn/kernels.ts";
import { type Block, splitPieces } from "../text/block.ts";
import type { TextPiece } from "../text/pieces.ts";
import { conlluOf, examplesIn, namesIn } from "./block-output.ts";
import { restoreLemmas } from "./names.ts";
import type { TextOptions } from "./parse-options.ts";
import { type Components, componentsOf, type SharedModel } from "./shared-model.ts";

/** `examples` are the sentences whose words were given. */
export type Job = Parameters<Components["predict"]>[0] & {
  pieces: readonly TextPiece[];
  text: TextOptions;
  asConllu: boolean;
};

/** Some sentences that have been parsed and written, and their counts. */
export interface Written extends Record<"sentences" | "words" | "passedOver", number> {
  conllu: string;
}

export interface JobResult {
  ofExamples: Prediction[];
  ofPieces: (Written | { block: Block; predictions: Prediction[] })[];
}

export type JobTasks = {
  split(input: Pick<Job, "pieces" | "text">): Block[];
  parse(job: Job): JobResult;
};

function noSegmenter(): RootwardError {
  const remedy = "Give CoNLL-U, or words that are already split, with --from horizontal or vertical.";
  return new RootwardError(
    "NO_SEGMENTER",
    `This model was trained without a segmenter, so it cannot read raw text. ${remedy}`,
  );
}

export function jobTasks(kernels: Kernels, shared: SharedModel): JobTasks {
  const { predict, segmenter } = componentsOf(kernels, shared);

  const split: JobTasks["split"] = ({ pieces, text }) => {
    if (pieces.length === 0) return [];
    if (!segmenter) throw noSegmenter();
    return splitPieces(segmenter, pieces, text.patterns);
  };

  return {
    split,
    parse(job) {
      const blocks = split(job);
      const predictions = predict({ ...job, examples: job.examples.concat(...blocks.map(examplesIn)) });
      let next = job.examples.length;
      const ofPieces = blocks.map((block, index) => {
        const own = predictions.slice(next, next + block.sentences.length);
        next += own.length;
        for (const [at, sentence] of block.sentences.entries()) restoreLemmas(own[at], namesIn(block, sentence));
        if (!job.asConllu) return { block, predictions: own };
        const conllu = conlluOf(job.pieces[index], block, own, job.text.ranges);
        const words = own.reduce((sum, { heads }) => sum + heads.length, 0);
        return { conllu, sentences: own.length, words, passedOver: 0 };
      });
      return { ofExamples: predictions.slice(0, job.examples.length), ofPieces };
    },
  };
}
