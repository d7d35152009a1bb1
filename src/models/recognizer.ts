// Named entities. Each word gets a score for every IOB2 tag, and Viterbi's algorithm finds the best tags that make whole
// spans.
import * as z from "zod";
import { group } from "../document/setting-types.ts";
import { createLinear } from "../nn/linear.ts";
import { type Matrix, rowOf, rowsOf } from "../nn/matrix.ts";
import { within } from "../nn/parameters.ts";
import { crossEntropy } from "../nn/softmax.ts";
import { frequent, labelList, lookupIn } from "../text/forms/vocabulary.ts";
import { OUTSIDE, spansOf } from "../trees/entities.ts";
import type { Head } from "./component.ts";
import { perRow } from "./encoder/batch.ts";
import { unknownCells } from "./network.ts";

const recognizerSettings = group({ weight: z.number().min(0).default(1) });

/** The kinds of entity, such as PER, ORG and LOC. */
const recognizerData = z.object({ types: labelList() });

/** Class 0 is O. Type t has the classes 2t + 1, which begins an entity, and 2t + 2, which continues one. */
const classesOf = (types: readonly string[]): string[] => [
  OUTSIDE,
  ...types.flatMap((type) => [`B-${type}`, `I-${type}`]),
];
const continues = (tag: number): boolean => tag > 0 && tag % 2 === 0;

export const recognizer: Head<
  z.infer<typeof recognizerData>,
  { settings: { recognizer: z.infer<typeof recognizerSettings> } }
> = {
  data: recognizerData,
  settings: { recognizer: recognizerSettings },
  columns: () => ["entities"],

  collect({ examples }) {
    const types = frequent(examples.flatMap(({ entities = [] }) => spansOf(entities).map(({ type }) => type)));
    return types.length > 0 ? { types } : undefined;
  },

  build(parameters, inputs, { types }, { settings }) {
    const classes = classesOf(types);
    const score = createLinear(within(parameters, "recognizer"), inputs, classes.length);
    return {
      loss(tape, states, batch) {
        const tags = perRow(batch.examples, ({ entities, forms }) => entities ?? unknownCells(forms.length), null);
        const targets = Int32Array.from(tags.map(lookupIn(classes)));
        return crossEntropy(tape, score(tape, batch.drop(tape, states)), targets, settings.recognizer.weight);
      },
      predict({ tape, batch, options, predictions }, states) {
        if (!options.entities) return;
        const scores = score(tape, states).value;
        for (const [sentence, prediction] of predictions.entries()) {
          const tags = bestTags(rowsOf(scores, batch.starts[sentence] + 1, prediction.heads.length));
          prediction.entities = spansOf(tags.map((tag) => classes[tag]));
        }
      },
    };
  },
};

/** The classes with the highest sum of scores, among those in which an I follows only a B or an I of its own type. */
export function bestTags(scores: Matrix): number[] {
  const { rows: words, cols: classes } = scores;
  const previous = new Int32Array(words * classes);
  // Before the first word there is only an O.
  let totals = new Float64Array(classes).fill(-Infinity, 1);
  let best = 0;
  for (let word = 0; word < words; word++) {
    const [own, before, bestBefore] = [rowOf(scores, word), totals, best];
    totals = before.map((total, tag) => {
      const from = !continues(tag) ? bestBefore : before[tag - 1] > total ? tag - 1 : tag;
      previous[word * classes + tag] = from;
      return before[from] + own[tag];
    });
    best = totals.indexOf(Math.max(...totals));
  }
  const tags = new Array<number>(words);
  for (let word = words - 1; word >= 0; word--) {
    tags[word] = best;
    best = previous[word * classes + best];
  }
  return tags;
}
