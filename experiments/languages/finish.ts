// Makes the file that ships from a refitted model.
import { bytesSource } from "../../src/formats/safetensors.ts";
import { required } from "../../src/models/components.ts";
import { keeping, listsIn } from "../../src/models/lists.ts";
import { encodeModel, type Model, readModel } from "../../src/pipeline/model-file.ts";

const modelIn = (file: Uint8Array): Model => readModel(bytesSource(file, "The model"));
const bytesOf = (model: Model): Uint8Array => Buffer.concat([...encodeModel(model, "int8")]);

function withOnly(model: Model, path: string, keeps: (item: string, place: number) => boolean): Model {
  const [list] = listsIn(model.definition).filter(({ component, name }) => `${component}.${name}` === path);
  return keeping(model, list, keeps);
}

/** If the file is too large, the rarest words lose their vectors. */
export function finished(refitted: Uint8Array, maxBytes: number): Uint8Array {
  const model = modelIn(refitted);
  for (let count = required(model.definition, "vectors").words.length; count > 0; count -= 500) {
    const bytes = bytesOf(withOnly(model, "vectors.words", (_, place) => place < count));
    if (bytes.length <= maxBytes) return bytes;
  }
  throw new Error(`The model is over ${maxBytes} bytes even without its vectors.`);
}
