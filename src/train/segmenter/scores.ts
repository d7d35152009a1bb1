// Scores a segmenter on the dev set.
import { surfaceTokens } from "../../document/metadata.ts";
import { buildChoosers } from "../../models/choosers/choosers.ts";
import type { TokenEncoder } from "../../models/choosers/token-encoder.ts";
import { segmenterOf } from "../../models/families.ts";
import type { BareModel } from "../../models/lists.ts";
import { Arena } from "../../nn/arena.ts";
import type { Kernels } from "../../nn/kernels.ts";
import { loadLayers, type Parameters } from "../../nn/parameters.ts";
import { segmentText } from "../../pipeline/segment-text.ts";
import { type LoadedSegmenter, loadSegmenter } from "../../text/segmenter/load.ts";
import type { Segmenter } from "../../text/segmenter/segmenter.ts";
import { joined, paragraphsOf, type Surface, spelled } from "./surface.ts";

/** F1 on the dev set, in percent. */
export type Scores = Record<"Tokens" | "Sentences", number>;

/** The scores of a segmenter count no words, so its chooser of those is left out. */
export function segmenterIn(
  kernels: Kernels,
  { definition, floats }: BareModel,
  encode?: TokenEncoder,
): LoadedSegmenter {
  const build = (parameters: Parameters): LoadedSegmenter => {
    const choosers = encode && buildChoosers(parameters, { ...definition, wordChooser: undefined }, encode);
    return loadSegmenter(segmenterOf(definition, parameters) as Segmenter, kernels, new Arena(kernels), choosers);
  };
  return loadLayers(kernels, build, floats);
}

export function scoreSegmenter(segmenter: LoadedSegmenter, dev: readonly Surface[]): Scores {
  const paragraphs = paragraphsOf(dev, () => Infinity).map((paragraph) => {
    const passage = joined(paragraph);
    const { text, tokenEnds } = spelled(passage);
    const found = segmentText(text, segmenter);
    return {
      Tokens: [tokenEnds, found.flatMap(surfaceTokens).map(({ end }) => end)],
      Sentences: [tokenEnds.filter((_, token) => passage.ends[token]), found.map(({ end }) => end)],
    };
  });

  /** F1 of spans that follow one another, given the offsets at which they end. */
  function spanScore(unit: "Tokens" | "Sentences"): number {
    const [expected, actual] = [0, 1].map((side) =>
      paragraphs.flatMap((own, paragraph) =>
        own[unit][side].map((end, at, all) => `${paragraph} ${all[at - 1]} ${end}`),
      ),
    );
    const right = new Set(expected);
    const found = actual.filter((span) => right.has(span)).length;
    return Math.round((20_000 * found) / (expected.length + actual.length)) / 100;
  }
  return { Tokens: spanScore("Tokens"), Sentences: spanScore("Sentences") };
}
