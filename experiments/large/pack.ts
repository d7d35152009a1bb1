// Turns whole models into the files of models/large/, which src/node/model-parts.ts puts together again.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { bytesSource, encodeSafetensors, openSafetensors, type Safetensors } from "../../src/formats/safetensors.ts";
import { fileOf, type ReadyModel, sharedFile } from "../../src/node/languages/ready-models.ts";
import { BORROWED, tensorIn } from "../../src/node/model-parts.ts";
import { writeFileAtomically } from "../../src/node/write-files.ts";

const open = (path: string): Safetensors => openSafetensors(bytesSource(readFileSync(path), path));

const hasSame = (a: Safetensors, b: Safetensors, name: string): boolean =>
  b.tensors.has(name) &&
  JSON.stringify(a.tensors.get(name)) === JSON.stringify(b.tensors.get(name)) &&
  Buffer.compare(a.bytes(name), b.bytes(name)) === 0;

/** A language's large model takes these from its small one, so that the package holds them once. */
const OF_LANGUAGE = /^(?:components\.)?(?:segmenter|chooser|lemmatizer|spelling|knownWords)\b/;

/** `wholes` has the path of each model's whole file. */
export async function pack(wholes: ReadonlyMap<ReadyModel, string>): Promise<void> {
  const sharing = [...wholes].filter(([{ code }]) => code !== "en").map(([, path]) => open(path));
  const isCommon = (name: string): boolean =>
    !OF_LANGUAGE.test(name) && sharing.every((own) => hasSame(sharing[0], own, name));
  const common = [...sharing[0].tensors.keys()].filter(isCommon);
  const tensors = common.map((name) => tensorIn(sharing[0], name));
  mkdirSync(dirname(sharedFile()), { recursive: true });
  await writeFileAtomically(sharedFile(), encodeSafetensors(tensors, {}));

  for (const [ready, path] of wholes) {
    const [whole, small] = [open(path), fileOf({ ...ready, large: false })];
    const names = [...whole.tensors.keys()];
    const loans = { [sharedFile()]: ready.code === "en" ? [] : common, [small]: [] as string[] };
    if (existsSync(small)) loans[small] = [...open(small).tensors.keys()].filter((name) => OF_LANGUAGE.test(name));
    const isBorrowed = (name: string): boolean =>
      loans[sharedFile()].includes(name) || (loans[small].length > 0 && OF_LANGUAGE.test(name));
    const borrowed = Object.entries(loans)
      .filter(([, own]) => own.length > 0)
      .map(([lender, own]) => [relative(dirname(fileOf(ready)), lender).replaceAll("\\", "/"), own]);
    const own = names.filter((name) => !isBorrowed(name)).map((name) => tensorIn(whole, name));
    const metadata = { ...whole.metadata, [BORROWED]: JSON.stringify(Object.fromEntries(borrowed)) };
    await writeFileAtomically(fileOf(ready), encodeSafetensors(own, metadata));
  }
}
