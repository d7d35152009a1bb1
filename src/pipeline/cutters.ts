// Chooses how a document is cut: as plain text, or as the prose that a reader finds in it.
import { UsageError } from "../document/errors.ts";
import { readOrPassOver } from "../document/passed-over.ts";
import { isLayout } from "../document/text-document.ts";
import type { ProseReader, ProseReaders, ProseSink } from "../formats/markup/prose.ts";
import { type Cutter, PieceCutter, type Splitter } from "../text/pieces.ts";
import { proseCutter } from "../text/prose.ts";
import type { ResolvedOptions } from "./parse-options.ts";
import type { CutterMaker } from "./sources.ts";

export interface ReadingAids {
  readerOf(name: keyof ProseReaders): ProseReader | undefined;
  isKnownWord(word: string): boolean;
}

export function cutterMaker(
  options: ResolvedOptions,
  split: Splitter,
  { readerOf, isKnownWord }: ReadingAids,
): CutterMaker {
  const { skip, reading, onError } = options;
  return ({ from = options.from, source = { file: "<input>", line: 1 } }, place) => {
    const start = { ...place, from: isLayout(from) ? from : "text" } as const;
    const name = !isLayout(from) ? from : (reading.dehyphenate || reading.skipEmphasis) && "typeset";
    if (!name) return skip.length > 0 ? proseCutter(start, split, skip) : new PieceCutter(start, split);
    const reader = readerOf(name);
    if (!reader) {
      const remedy = `import { ${name} } from "rootward/markup", and give loadParser { readers: { ${name} } }.`;
      throw new UsageError("NO_READER", `This parser lacks a reader. In a browser or a bundle, ${remedy}`);
    }

    /** With `keep`, a fault ends the reading, and becomes a sentence after the prose before it. */
    let faults: ReturnType<Cutter["end"]> = [];
    function attempt(step: () => void): void {
      if (faults.length > 0) return;
      const marked = readOrPassOver([`# sent_id = ${place.document}-error`], source, onError, () => {
        step();
        return [];
      });
      faults = [...marked];
    }
    const cutter = proseCutter(start, split, skip, (sink: ProseSink) => {
      const { push, end } = reader(sink, { ...reading, file: source.file, isKnownWord });
      return { push: (chunk) => attempt(() => push(chunk)), end: () => attempt(end) };
    });
    const { end } = cutter;
    return Object.assign(cutter, { end: () => [...end(), ...faults] });
  };
}
