// Turns whole models into the files of models/large/, which src/node/model-parts.ts puts together again.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { bytesSource, encodeSafetensors, openSafetensors, type Safetensors } from "../../src/formats/safetensors.ts";
import { fileOf, type ReadyModel, sharedFile } from "../../src/node/languages/ready-models.ts";
import { BORROWED, tensorIn } from "../../src/node/model-parts.ts";
import { writeFileAtomically } from "../../src/node/write-files.ts";
import type { Provenance } from "../../src/pipeline/model-file.ts";

const open = (path: string): Safetensors => openSafetensors(bytesSource(readFileSync(path), path));

const hasSame = (a: Safetensors, b: Safetensors, name: string): boolean =>
  JSON.stringify(a.tensors.get(name)) === JSON.stringify(b.tensors.get(name)) &&
  Buffer.compare(a.bytes(name), b.bytes(name)) === 0;

/** A language's large model takes these from its small one, so that the package holds them once. */
const OF_LANGUAGE = /^(?:components\.)?(?:segmenter|wordChooser|lemmatizer|spelling|knownWords)\b/;

/** The record names the files that the small model's components learnt from, and has no scores of those that they replace. */
function provenanceWith(small: Safetensors, whole: Safetensors): string {
  const [lender, own] = [small, whole].map(({ metadata }): Provenance => JSON.parse(metadata.provenance));
  const { Tokens: _tokens, Sentences: _sentences, Lemmas: _lemmas, ...devScores } = own.devScores;
  return JSON.stringify({
    ...own,
    devScores,
    data: { ...own.data, text: lender.data.text, lexicon: lender.data.lexicon },
    trainingSettings: { ...own.trainingSettings, segmenter: lender.trainingSettings.segmenter },
  });
}

/** `wholes` has the path of each model's whole file. */
export async function pack(wholes: ReadonlyMap<ReadyModel, string>): Promise<void> {
  const sharing = [...wholes].filter(([{ code }]) => code !== "en").map(([, path]) => open(path));
  // A language that has no XPOS or FEATS lacks their layers, which the others still share.
  const holdersOf = (name: string): Safetensors[] => sharing.filter((own) => own.tensors.has(name));
  function isCommon(name: string): boolean {
    const [first, ...others] = holdersOf(name);
    return !OF_LANGUAGE.test(name) && others.length > 0 && others.every((own) => hasSame(first, own, name));
  }
  const common = [...new Set(sharing.flatMap(({ tensors }) => [...tensors.keys()]))].filter(isCommon);
  const tensors = common.map((name) => tensorIn(holdersOf(name)[0], name));
  mkdirSync(dirname(sharedFile()), { recursive: true });
  await writeFileAtomically(sharedFile(), encodeSafetensors(tensors, {}));

  for (const [ready, path] of wholes) {
    const [whole, small] = [open(path), fileOf({ ...ready, large: false })];
    const names = [...whole.tensors.keys()];
    const loans = {
      [sharedFile()]: ready.code === "en" ? [] : common.filter((name) => names.includes(name)),
      [small]: [] as string[],
    };
    if (existsSync(small)) loans[small] = [...open(small).tensors.keys()].filter((name) => OF_LANGUAGE.test(name));
    const isBorrowed = (name: string): boolean =>
      loans[sharedFile()].includes(name) || (loans[small].length > 0 && OF_LANGUAGE.test(name));
    const borrowed = Object.entries(loans)
      .filter(([, own]) => own.length > 0)
      .map(([lender, own]) => [relative(dirname(fileOf(ready)), lender).replaceAll("\\", "/"), own]);
    const own = names.filter((name) => !isBorrowed(name)).map((name) => tensorIn(whole, name));
    const metadata = {
      ...whole.metadata,
      ...(existsSync(small) && { provenance: provenanceWith(open(small), whole) }),
      [BORROWED]: JSON.stringify(Object.fromEntries(borrowed)),
    };
    await writeFileAtomically(fileOf(ready), encodeSafetensors(own, metadata));
  }
}
