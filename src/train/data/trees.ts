// Turns the files and sentences that a run is given into examples.
import { checkSentence } from "../../document/check-shape.ts";
import { RootwardError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import { ERROR_COMMENT } from "../../document/passed-over.ts";
import type { Sentence } from "../../document/sentence.ts";
import { afterPeeking } from "../../io/peek.ts";
import type { Example } from "../../models/network.ts";
import { entitySpansIn, tagsOf } from "../../trees/entities.ts";
import type { TrainingHost } from "../host.ts";
import { pathsOf, type TrainingOptions, type TreebankOptions, type Trees } from "../options.ts";
import { type Surface, surfaceOf } from "../segmenter/surface.ts";
import { readEntities } from "./entities.ts";
import { createInterner, hasLabelledArc, type Interner, trainingExampleOf } from "./examples.ts";
import { addExternalTags } from "./fixed-expressions.ts";

export interface TreeReader {
  /** The treebanks that are not in the model's language. Their examples get neither lemmas nor surfaces. */
  readonly foreign: readonly TreebankOptions[];
  /** How each example that `withSurface` made is written. */
  readonly surfaces: WeakMap<Example, Surface>;
  /** Sentences that an earlier parse passed over are left out. Without a `role`, the user has already been told so. */
  sentencesIn(source: TreebankOptions, trees: Trees, role: string | null): AsyncIterable<Sentence>;
  exampleOf(sentence: Sentence, intern: Interner): Example;
  withSurface(sentence: Sentence): Example;
  entitiesIn(files: readonly string[]): Promise<Example[]>;
}

/** Trees have entities if one of this many at their start has. */
const PEEKED_SENTENCES = 500;

const hasEntity = (sentence: Sentence): boolean => entitySpansIn(sentence).length > 0;

export function createTreeReader(
  host: TrainingHost,
  options: TrainingOptions,
  foreign: readonly TreebankOptions[],
  { severalRoots, readsEntities, strictRules }: Record<"severalRoots" | "readsEntities" | "strictRules", boolean>,
  notify: (message: string) => void,
): TreeReader {
  const [surfaces, foreignSentences] = [new WeakMap<Example, Surface>(), new WeakSet<Sentence>()];
  const [intern, tagged] = [createInterner(), new WeakSet<Sentence>()];

  /** In trees that have entities in MISC, a word without any is outside them. In other trees, that is unknown. */
  function sentencesOf(trees: Iterable<Sentence> | AsyncIterable<Sentence>): AsyncIterable<Sentence> {
    async function* checked(): AsyncIterable<Sentence> {
      for await (const sentence of trees) {
        checkSentence(sentence);
        yield sentence;
      }
    }
    const isEnough = ({ length }: Sentence[]): boolean => !readsEntities || length === PEEKED_SENTENCES;
    return afterPeeking(checked(), isEnough, async function* (first, all) {
      const isTagged = first.some(hasEntity);
      for await (const sentence of all) {
        if (isTagged) tagged.add(sentence);
        yield sentence;
      }
    });
  }

  function exampleOf(sentence: Sentence, own: Interner): Example {
    const example = trainingExampleOf(sentence, severalRoots, own);
    if (strictRules) addExternalTags(example);
    if (tagged.has(sentence)) example.entities = tagsOf(entitySpansIn(sentence), sentence.words.length).map(own);
    return foreignSentences.has(sentence) ? { ...example, lemmas: undefined } : example;
  }

  return {
    foreign,
    surfaces,
    exampleOf,
    async *sentencesIn(source, trees, role) {
      let passedOver = 0;
      const { encoding = options.encoding } = source;
      const files = pathsOf(trees).map((path) => () => host.readSentences(path, { encoding }));
      for (const open of files.length > 0 ? files : [() => trees as readonly Sentence[]]) {
        for await (const sentence of sentencesOf(open())) {
          if (foreign.includes(source)) foreignSentences.add(sentence);
          if (sentence.comments.some((comment) => ERROR_COMMENT.test(comment))) passedOver++;
          else if (sentence.words.length > 0) yield sentence;
        }
      }
      if (role && passedOver > 0)
        notify(`Left out ${count(passedOver, "sentence")} of the ${role} data marked "# parse_error".`);
    },
    withSurface(sentence) {
      const example = exampleOf(sentence, intern);
      if (!foreignSentences.has(sentence)) surfaces.set(example, surfaceOf(sentence, intern));
      return example;
    },
    async entitiesIn(files) {
      const parts: Example[][] = [];
      for (const file of files) parts.push(await readEntities(file, host.readText(file, options), intern));
      return parts.flat();
    },
  };
}

/** Throws if none of the examples has an arc. */
export function checkHasTrees(examples: readonly Example[], paths: readonly string[], role: string): void {
  if (examples.some(hasLabelledArc)) return;
  const problem = examples.length === 0 ? "has no sentences" : "has no word with both HEAD and DEPREL";
  const name = paths.join(", ") || `The ${role} data`;
  throw new RootwardError("NO_TREES", `${name} ${problem}. The ${role} data must be annotated trees.`);
}
