// First values for the words, tags and labels that the starting model lacks. Only the differences between classes'
// scores mean anything, so a new class that began at zero could outscore all the others, or lie far below them.
import type { ComponentData, ModelDefinition } from "../../models/components.ts";
import { itemsIn, listsIn, widthsOf } from "../../models/lists.ts";
import { type Example, TAG_COLUMNS } from "../../models/network.ts";
import { elementsOf } from "../../nn/matrix.ts";
import { startFrom } from "../../nn/trainable.ts";
import { frequent } from "../../text/forms/vocabulary.ts";
import type { Trainer } from "../optimize/trainer.ts";

const CLASS_LISTS = ["deprels", ...TAG_COLUMNS] as const;
/** This many sentences with a new class are enough to tell what it is taken for. */
const SAMPLE_SENTENCES = 20;

/** A new class starts as a copy of the one that the starting model takes it for, and any other item as the mean. */
export async function startNewItems(
  trainer: Trainer,
  start: ModelDefinition,
  definition: ComponentData,
  examples: readonly Example[],
): Promise<void> {
  const grown = listsIn(start).flatMap((list) => {
    const [known, added] = [list.items, itemsIn(definition, list).slice(list.items.length)];
    if (known.length === 0 || added.length === 0) return [];
    const widths = new Map(Array.from(widthsOf(start, list), ([{ name }, width]) => [name, width]));
    return [{ list: list.name, known, added, widths }];
  });

  /** `donors` has, for each added item, the place of a known one, or −1 for their mean. */
  function fill({ known, added, widths }: (typeof grown)[number], donors: readonly number[]): void {
    for (const parameter of trainer.parameters) {
      const width = widths.get(parameter.name);
      if (!width) continue;
      const values = Float32Array.from(elementsOf(parameter.value));
      const items = values.subarray(values.length - (known.length + added.length) * width);
      const mean = new Float32Array(width);
      for (let i = 0; i < known.length * width; i++) mean[i % width] += items[i] / known.length;
      for (const [index, donor] of donors.entries())
        items.set(donor < 0 ? mean : items.slice(donor * width, (donor + 1) * width), (known.length + index) * width);
      startFrom(parameter, values);
    }
  }

  for (const growth of grown) fill(growth, Array(growth.added.length).fill(-1));
  for (const growth of grown) {
    const column = CLASS_LISTS.find((list) => list === growth.list);
    if (!column || growth.widths.size === 0) continue;
    const samples = growth.added.map((item) =>
      examples.filter((example) => example[column].includes(item)).slice(0, SAMPLE_SENTENCES),
    );
    const distinct = [...new Set(samples.flat())];
    const predictions = await trainer.predict(distinct, { order: 1 });
    const guessesOf = new Map(distinct.map((example, index) => [example, predictions[index][column] ?? []]));
    const donors = growth.added.map((item, index) => {
      const guesses = samples[index].flatMap((example) =>
        (guessesOf.get(example) ?? []).filter((_, word) => example[column][word] === item),
      );
      return growth.known.indexOf(frequent(guesses)[0]);
    });
    fill(growth, donors);
  }
}
