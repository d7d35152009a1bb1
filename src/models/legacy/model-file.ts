// Turns a model file of format 1 or 2 into format 3. Those formats kept all lists in one bag for the network and one for
// the segmenter, and which lists were there said which parts the model had.
import type { Safetensors } from "../../formats/safetensors.ts";
import type { ModelDefinition } from "../components.ts";
import { OPTION_TABLE } from "../lemmatizer/options.ts";
import type { BareModel } from "../lists.ts";
import { featuresIn } from "../tagger/tagger.ts";
import { lemmatizerFrom } from "./lemmatizer.ts";

type Bag = Partial<Record<string, string[]>>;

/** A network's settings and the data of its components, as JSON that has not been checked. */
export interface Description {
  settings: unknown;
  components: Record<string, unknown>;
}

const bagIn = (file: Safetensors, scope: string): Bag =>
  JSON.parse(new TextDecoder().decode(file.bytes(`${scope}vocabularies`)));

/** `scope` is empty for the model's own network. Returns undefined if the file has no network in that scope. */
export function oldDescriptionIn(file: Safetensors, scope: string): Description | undefined {
  if (!(`${scope}network` in file.metadata)) return undefined;
  const { settings, vectorSize, language, transformer } = JSON.parse(file.metadata[`${scope}network`]);
  const bag = bagIn(file, scope);
  // The schema of each component takes its own lists from the bag, and drops the others.
  const shared = {
    parser: bag,
    transformer,
    vectors: vectorSize === 0 ? undefined : { words: bag.vectors, size: vectorSize },
  };
  const network = settings.family === "convolutional" ? { windows: bag } : encoderAndHeadsIn(bag, language);
  return { settings, components: { ...shared, ...network, ...(scope === "" && segmenterIn(file)) } };
}

function encoderAndHeadsIn(bag: Bag, language?: string): Description["components"] {
  const { upos = [], xpos = [], feats = [], features = featuresIn(feats) } = bag;
  return {
    encoder: { marks: null, treebanks: [], ...bag },
    tagger: upos.length + xpos.length + feats.length > 0 ? { ...bag, features } : undefined,
    ...(bag.lemmaRules?.length &&
      (bag.edits ? { ruleScorer: bag, lemmatizer: lemmatizerFrom(bag, language) } : { lemmatizer1: bag })),
    constraints: bag.tagSets && bag,
  };
}

function segmenterIn(file: Safetensors): Description["components"] {
  if (!("segmenter.network" in file.metadata)) return {};
  const { version = 1, ...described } = JSON.parse(file.metadata["segmenter.network"]);
  const bag = bagIn(file, "segmenter.");
  const defaults = {
    hashBits: 18,
    betweenLetters: true,
    betweenCased: true,
    unspaced: false,
    readsDictionary: false,
    readsBonds: false,
    runTogether: [],
    dropsAccents: false,
    lostEnding: "",
    wholeNumbers: [],
    hasOrdinalStops: false,
    // Format 2 had these in its code.
    syllables: described.readsSyllables ? "가힣" : "",
    particles: [..."がとにのはへもやをで", "って", "など", "から"],
  };
  return { [version === 1 ? "segmenter1" : "segmenter"]: { ...defaults, ...described, ...bag, features: bag.cues } };
}

/** The file with its tensors under the names that format 3 gives them. */
export function withNewNames(file: Safetensors): Safetensors {
  const oldName = (name: string): string => name.replace(/^segmenter\.features/, "segmenter.cues");
  const newName = (name: string): string => name.replace(/^segmenter\.cues/, "segmenter.features");
  return {
    metadata: file.metadata,
    tensors: new Map(Array.from(file.tensors, ([name, entry]) => [newName(name), entry])),
    bytes: (name) => file.bytes(oldName(name)),
    floats: (name) => file.floats(oldName(name)),
  };
}

/** For training, a frozen lemmatizer becomes a present one whose speller has learnt nothing yet. */
export function trainable<Model extends BareModel>(model: Model): Model {
  const { lemmatizer1, ...others } = model.definition;
  if (!lemmatizer1) return model;
  const definition: ModelDefinition = {
    ...others,
    ruleScorer: { lemmaRules: lemmatizer1.lemmaRules },
    lemmatizer: lemmatizerFrom(lemmatizer1),
  };
  const floats: BareModel["floats"] = (spec) =>
    spec.name === OPTION_TABLE.name ? new Float32Array(spec.rows * spec.cols) : model.floats(spec);
  return { ...model, definition, floats };
}

/** A frozen segmenter cannot be trained, so an adapted model can only keep it as it is. */
export const frozenSegmenterOf = ({ segmenter1 }: ModelDefinition): Partial<ModelDefinition> | undefined =>
  segmenter1 && { segmenter1 };
