// What a model's transformer adds to its segmenter.
import type { Parameters } from "../../nn/parameters.ts";
import type { Choosers } from "../../text/segmenter/load.ts";
import { type ComponentData, required } from "../components.ts";
import { breakWeights, createBreakChooser } from "./breaks.ts";
import type { TokenEncoder } from "./token-encoder.ts";
import { createRater, wordWeights } from "./words.ts";

export function buildChoosers(parameters: Parameters, definition: ComponentData, encode: TokenEncoder): Choosers {
  const { wordChooser, breakChooser } = definition;
  if (!wordChooser && !breakChooser) return {};
  const transformer = required(definition, "transformer");
  const rateFor = wordChooser && createRater(wordChooser, wordWeights(parameters, wordChooser, transformer));
  return {
    ratingsOf: rateFor && ((sentences) => encode(sentences).flat().map(rateFor)),
    chooseBreaks: breakChooser && createBreakChooser(breakChooser, breakWeights(parameters, transformer), encode),
  };
}
