// Every component that a model can have, by the name under which the model file stores it.
import type * as z from "zod";
import type { KnownWords } from "../text/forms/known-words.ts";
import { spellingData } from "../text/forms/optional-marks.ts";
import { segmenterData } from "../text/segmenter/segmenter.ts";
import { breakChooserData } from "./choosers/breaks.ts";
import { wordChooserData } from "./choosers/words.ts";
import type { Component } from "./component.ts";
import { constraints } from "./constraints/repair.ts";
import { windows } from "./convolutional/features.ts";
import { encoderData } from "./encoder/embeddings.ts";
import { labelData } from "./labels.ts";
import { FROZEN_COMPONENTS, FROZEN_HEADS } from "./legacy/components.ts";
import { lemmatizer } from "./lemmatizer/lemmatizer.ts";
import { ruleScorer } from "./lemmatizer/rule-scorer.ts";
import type { FamilySettings } from "./network.ts";
import { recognizer } from "./recognizer.ts";
import { otherTaggers } from "./tagger/other-languages.ts";
import { tagger } from "./tagger/tagger.ts";
import { transformerSchema } from "./transformer/definition.ts";
import { vectorData } from "./vectors.ts";

/** The heads that read the encoder's states, in the order in which they predict. The parser comes before them all. */
export const HEADS = { tagger, otherTaggers, ruleScorer, lemmatizer, ...FROZEN_HEADS, recognizer, constraints };

export const COMPONENTS = {
  segmenter: { data: segmenterData },
  wordChooser: { data: wordChooserData },
  breakChooser: { data: breakChooserData },
  spelling: { data: spellingData },
  vectors: { data: vectorData },
  transformer: { data: transformerSchema },
  encoder: { data: encoderData },
  windows,
  parser: { data: labelData, columns: () => ["head", "deprel"] },
  ...HEADS,
  ...FROZEN_COMPONENTS,
} satisfies Record<string, Component>;

export type ComponentName = keyof typeof COMPONENTS;
export type ComponentData = { readonly [Name in ComponentName]?: z.infer<(typeof COMPONENTS)[Name]["data"]> };

/** All of a model but the values of its parameters: the data of each of its components, and what they share. */
export interface ModelDefinition<Settings = FamilySettings> extends ComponentData {
  readonly settings: Settings;
  /** What plain text showed of each word. A pruner has the table of the model that it prunes for. */
  readonly knownWords?: KnownWords;
  /** A separate, frozen model that proposes candidate arcs. It shares the transformer, if it has one. */
  readonly pruner?: ModelDefinition;
}

/** The scope of the pruner's parameters. */
export const PRUNER_SCOPE = "pruner";

/** The components that a definition has, each with its name and data. */
export const componentsIn = (definition: ComponentData): [ComponentName, Component, object][] =>
  (Object.keys(COMPONENTS) as ComponentName[]).flatMap((name) => {
    const data = definition[name];
    return data ? [[name, COMPONENTS[name], data]] : [];
  });

/** The network of a definition, which is all that a pruner or a starting model passes on. */
export const withoutSegmenter = ({
  segmenter: _present,
  segmenter1: _frozen,
  wordChooser: _words,
  breakChooser: _breaks,
  ...network
}: ModelDefinition): ModelDefinition => network;

/** The data of a component that the model's family cannot do without. */
export function required<Name extends ComponentName>(
  definition: ComponentData,
  name: Name,
): NonNullable<ComponentData[Name]> {
  const data = definition[name];
  if (!data) throw new TypeError(`The model has no ${name}.`);
  return data;
}
