// Turns whole models into the files of models/large/, which src/node/model-parts.ts puts together again.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import { bytesSource, encodeSafetensors, openSafetensors, type Safetensors } from "../../src/formats/safetensors.ts";
import { fileOf, lendersOf, type ReadyModel, sharedFile, smallModelOf } from "../../src/node/languages/ready-models.ts";
import { BORROWED, isLent, tensorIn } from "../../src/node/model-parts.ts";
import { writeFileAtomically } from "../../src/node/write-files.ts";
import type { Provenance } from "../../src/pipeline/model-file.ts";

const open = (path: string): Safetensors => openSafetensors(bytesSource(readFileSync(path), path));

const hasSame = (a: Safetensors, b: Safetensors, name: string): boolean =>
  JSON.stringify(a.tensors.get(name)) === JSON.stringify(b.tensors.get(name)) &&
  Buffer.compare(a.bytes(name), b.bytes(name)) === 0;

/** A language's large model takes these from its small one, so that the package holds them once. Its own are dropped. */
const OF_LANGUAGE = ["segmenter", "wordChooser", "lemmatizer", "spelling", "knownWords"].flatMap((scope) => [
  scope,
  `components.${scope}`,
]);

/** The small model's own record tells how the borrowed components were made. */
function withoutBorrowed(provenance: string): string {
  const own: Provenance = JSON.parse(provenance);
  const { Tokens: _tokens, Sentences: _sentences, Lemmas: _lemmas, ...devScores } = own.devScores;
  const { text: _text, lexicon: _lexicon, ...data } = own.data;
  return JSON.stringify({ ...own, devScores, data });
}

/** `wholes` has the path of each model's whole file. */
export async function pack(wholes: ReadonlyMap<ReadyModel, string>): Promise<void> {
  const sharing = [...wholes].filter(([{ hasOwnNetwork }]) => !hasOwnNetwork).map(([, path]) => open(path));
  // A language that has no XPOS or FEATS lacks their layers, which the others still share.
  const holdersOf = (name: string): Safetensors[] => sharing.filter((own) => own.tensors.has(name));
  function isCommon(name: string): boolean {
    const [first, ...others] = holdersOf(name);
    return !isLent(name, OF_LANGUAGE) && others.length > 0 && others.every((own) => hasSame(first, own, name));
  }
  const common = [...new Set(sharing.flatMap(({ tensors }) => [...tensors.keys()]))].filter(isCommon);
  const tensors = common.map((name) => tensorIn(holdersOf(name)[0], name));
  mkdirSync(dirname(sharedFile()), { recursive: true });
  await writeFileAtomically(sharedFile(), encodeSafetensors(tensors, {}));

  for (const [ready, path] of wholes) {
    const whole = open(path);
    const names = [...whole.tensors.keys()];
    const loans = lendersOf(ready).map((lender): [string, string[]] => [
      lender,
      lender === sharedFile() ? common.filter((name) => names.includes(name)) : OF_LANGUAGE,
    ]);
    const own = names
      .filter((name) => !loans.some(([, lent]) => isLent(name, lent)))
      .map((name) => tensorIn(whole, name));
    const fromHere = (lender: string): string => relative(dirname(fileOf(ready)), lender).replaceAll("\\", "/");
    const metadata = {
      ...whole.metadata,
      ...(smallModelOf(ready.code) && { provenance: withoutBorrowed(whole.metadata.provenance) }),
      [BORROWED]: JSON.stringify(Object.fromEntries(loans.map(([lender, lent]) => [fromHere(lender), lent]))),
    };
    await writeFileAtomically(fileOf(ready), encodeSafetensors(own, metadata));
  }
}
