// Makes the file that ships from a refitted model.
import { loadParser, type Sentence } from "../../src/entries/index.ts";
import { bytesSource } from "../../src/formats/safetensors.ts";
import { entryOf } from "../../src/models/lemmatizer/lexicon.ts";
import { VECTORS } from "../../src/models/network.ts";
import { encodeModel, type Model, readModel, storedSpecsOf } from "../../src/pipeline/model-file.ts";

const modelIn = (file: Uint8Array): Model => readModel(bytesSource(file, "The model"));
const bytesOf = (model: Model): Uint8Array => Buffer.concat([...encodeModel(model, "int8")]);

function withList(model: Model, name: string, items: readonly string[]): Model {
  const specs = new Map(storedSpecsOf(model).map((spec) => [spec.name, spec]));
  return {
    ...model,
    definition: { ...model.definition, vocabularies: { ...model.definition.vocabularies, [name]: [...items] } },
    floats: (spec) => model.floats(specs.get(spec.name) ?? spec).subarray(0, spec.rows * spec.cols),
  };
}

/** Keeps one form of each lemma, which shows that it exists, and every form whose lemma would be misspelt without it. */
async function withShortLexicon(model: Model, gold: readonly Sentence[]): Promise<Model> {
  const entries = model.definition.vocabularies.lexicon.map((line) => ({ line, ...entryOf(line) }));
  const witnesses = new Map(entries.toReversed().map(({ line, tag, lemma }) => [`${tag}\t${lemma}`, line]));
  const kept = new Set(witnesses.values());
  const keeping = (): Model =>
    withList(
      model,
      "lexicon",
      entries.flatMap(({ line }) => (kept.has(line) ? line : [])),
    );
  const parsed = (await loadParser(bytesOf(keeping()))).annotate(gold, { keep: ["upos", "xpos", "feats"] });
  for (const [place, { words }] of gold.entries()) {
    for (const [at, { form, upos, lemma }] of words.entries())
      if (parsed[place].words[at].lemma !== lemma) kept.add(`${form}\t${upos}\t${lemma}`);
  }
  return keeping();
}

/**
 * Refitting has kept only the sets of tags of the gold trees, so those of the silver ones are put back from `before`. If
 * the file is then too large, the lexicon is shortened, and the rarest words lose their vectors.
 */
export async function finished(
  refitted: Uint8Array,
  before: Uint8Array,
  gold: readonly Sentence[],
  maxBytes: number,
): Promise<Uint8Array> {
  const whole = withList(modelIn(refitted), "tagSets", modelIn(before).definition.vocabularies.tagSets);
  const model = bytesOf(whole).length <= maxBytes ? whole : await withShortLexicon(whole, gold);
  const words = model.definition.vocabularies[VECTORS.vocabulary];
  for (let count = words.length; count > 0; count -= 500) {
    const bytes = bytesOf(withList(model, VECTORS.vocabulary, words.slice(0, count)));
    if (bytes.length <= maxBytes) return bytes;
  }
  throw new Error(`The model is over ${maxBytes} bytes even without its vectors.`);
}
