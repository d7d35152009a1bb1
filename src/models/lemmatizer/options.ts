// Every choice that the lemmatizer makes is among a few options, which one table of hashed features scores.
import type { Matrix } from "../../nn/matrix.ts";
import { linearScore, tableShape } from "../../text/forms/hashed.ts";

export const OPTION_TABLE = { name: "lemmatizer.speller", ...tableShape(2 ** 17) } as const;

/** `prior` is added to the score of the features. */
export interface Option {
  features: number[];
  prior: number;
}

/** The place of the option that scores best. */
export function bestOption(table: Matrix, options: readonly Option[]): number {
  let best = 0;
  for (let place = 0, highest = -Infinity; place < options.length; place++) {
    const score = linearScore(table, options[place].features) + options[place].prior;
    if (score <= highest) continue;
    best = place;
    highest = score;
  }
  return best;
}
