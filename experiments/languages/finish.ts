// Makes the file that ships from a refitted model.
import { loadParser, type Sentence } from "../../src/entries/index.ts";
import { bytesSource } from "../../src/formats/safetensors.ts";
import { required } from "../../src/models/components.ts";
import { entryOf } from "../../src/models/lemmatizer/lexicon.ts";
import { keeping, listsIn } from "../../src/models/lists.ts";
import { encodeModel, type Model, readModel } from "../../src/pipeline/model-file.ts";

const modelIn = (file: Uint8Array): Model => readModel(bytesSource(file, "The model"));
const bytesOf = (model: Model): Uint8Array => Buffer.concat([...encodeModel(model, "int8")]);

function withOnly(model: Model, path: string, keeps: (item: string, place: number) => boolean): Model {
  const [list] = listsIn(model.definition).filter(({ component, name }) => `${component}.${name}` === path);
  return keeping(model, list, keeps);
}

/** Keeps one form of each lemma, which shows that it exists, and every form whose lemma would be misspelt without it. */
async function withShortLexicon(model: Model, gold: readonly Sentence[]): Promise<Model> {
  const entries = required(model.definition, "lemmatizer").lexicon.map((line) => ({ line, ...entryOf(line) }));
  const witnesses = new Map(entries.toReversed().map(({ line, tag, lemma }) => [`${tag}\t${lemma}`, line]));
  const kept = new Set(witnesses.values());
  const shortened = (): Model => withOnly(model, "lemmatizer.lexicon", (line) => kept.has(line));
  const parsed = (await loadParser(bytesOf(shortened()))).annotate(gold, { keep: ["upos", "xpos", "feats"] });
  for (const [place, { words }] of gold.entries()) {
    for (const [at, { form, upos, lemma }] of words.entries())
      if (parsed[place].words[at].lemma !== lemma) kept.add(`${form}\t${upos}\t${lemma}`);
  }
  return shortened();
}

/** If the file is too large, its lexicon is shortened, and then the rarest words lose their vectors. */
export async function finished(refitted: Uint8Array, gold: readonly Sentence[], maxBytes: number): Promise<Uint8Array> {
  const whole = modelIn(refitted);
  const model = bytesOf(whole).length <= maxBytes ? whole : await withShortLexicon(whole, gold);
  for (let count = required(model.definition, "vectors").words.length; count > 0; count -= 500) {
    const bytes = bytesOf(withOnly(model, "vectors.words", (_, place) => place < count));
    if (bytes.length <= maxBytes) return bytes;
  }
  throw new Error(`The model is over ${maxBytes} bytes even without its vectors.`);
}
