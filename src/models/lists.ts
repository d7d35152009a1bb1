// The lists of a model's components, and the rows of its parameters that belong to their items.
import type { Dequantizer, ParameterSpec } from "../nn/parameters.ts";
import { isContact } from "../text/forms/addresses.ts";
import { mayHoldWord } from "../text/forms/vocabulary.ts";
import {
  type ComponentData,
  type ComponentName,
  componentsIn,
  type ModelDefinition,
  PRUNER_SCOPE,
} from "./components.ts";
import { parameterSpecsOf } from "./families.ts";

/** A definition with the values of its parameters. */
export interface BareModel {
  readonly definition: ModelDefinition;
  /** A parameter's values, row after row. A model that stores them in int8 may use `dequantize` to get them. */
  floats(spec: ParameterSpec, dequantize?: Dequantizer): Float32Array;
}

export interface List {
  readonly component: ComponentName;
  readonly name: string;
  readonly schema: object;
  readonly items: readonly string[];
}

export const listsIn = (definition: ComponentData): List[] =>
  componentsIn(definition).flatMap(([component, { data: schema }, data]) =>
    Object.entries(data).flatMap(([name, items]) =>
      Array.isArray(items) ? { component, name, schema: schema.shape[name], items } : [],
    ),
  );

/** The items that a definition has in the list, if it has the list's component. */
export const itemsIn = (definition: ComponentData, { component, name }: List): readonly string[] =>
  (definition[component] as Record<string, readonly string[] | null> | undefined)?.[name] ?? [];

export function withItems(
  definition: ModelDefinition,
  { component, name }: List,
  items: readonly string[],
): ModelDefinition {
  return { ...definition, [component]: { ...definition[component], [name]: items } };
}

/** Finds the parameters that end with a run of values for every item of the list, and the length of such a run. */
export function widthsOf(definition: ModelDefinition, list: List): Map<ParameterSpec, number> {
  const after = parameterSpecsOf(withItems(definition, list, [...list.items, list.items[0]]));
  return new Map(
    parameterSpecsOf(definition).flatMap((spec, index) => {
      const { rows, cols } = after[index];
      const width = rows * cols - spec.rows * spec.cols;
      return width > 0 && (rows === spec.rows || cols === spec.cols) ? [[spec, width]] : [];
    }),
  );
}

/** The model with only some items of a list, and only their rows of each parameter. The others become unknown words. */
export function keeping<Model extends BareModel>(
  model: Model,
  list: List,
  keeps: (item: string, place: number) => boolean,
): Model {
  const kept = list.items.map(keeps);
  if (!kept.includes(false)) return model;
  const widths = [...widthsOf(model.definition, list)];
  function floats(wanted: ParameterSpec): Float32Array {
    const [spec, width] = widths.find(([{ name }]) => name === wanted.name) ?? [wanted, 0];
    const values = model.floats(spec);
    const reserved = values.length - kept.length * width;
    return width === 0 ? values : values.filter((_, at) => at < reserved || kept[Math.floor((at - reserved) / width)]);
  }
  const items = list.items.filter((_, place) => kept[place]);
  return { ...model, definition: withItems(model.definition, list, items), floats };
}

/** A model's separate pruner, as a model of its own. */
export function prunerOf({ definition, floats }: BareModel): BareModel | null {
  if (!definition.pruner) return null;
  return { definition: definition.pruner, floats: (spec) => floats({ ...spec, name: `${PRUNER_SCOPE}.${spec.name}` }) };
}

export function withPruner<Model extends BareModel>(model: Model, pruner: BareModel): Model {
  const scope = `${PRUNER_SCOPE}.`;
  return {
    ...model,
    definition: { ...model.definition, pruner: pruner.definition },
    floats: (spec: ParameterSpec) =>
      spec.name.startsWith(scope)
        ? pruner.floats({ ...spec, name: spec.name.slice(scope.length) })
        : model.floats(spec),
  };
}

/** An entry may hold several words, parted by tabs or as JSON. */
const holdsContact = (entry: string): boolean => entry.split(/\t|","|"]/).some(isContact);

/** A model is passed on to others, so it must not carry the addresses, phone numbers and handles in its training data. */
export function scrubbed<Model extends BareModel>(model: Model): Model {
  const pruner = prunerOf(model);
  return listsIn(model.definition).reduce(
    (sofar, list) => keeping(sofar, list, (entry) => !(mayHoldWord(list.schema, entry) && holdsContact(entry))),
    pruner ? withPruner(model, scrubbed(pruner)) : model,
  );
}
