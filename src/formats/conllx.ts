import { errorAt } from "../document/messages.ts";
import type { Sentence, SourceLine } from "../document/sentence.ts";
import { type ReadOptions, readLines, type TextChunks } from "../io/lines.ts";
import { conlluReader } from "./conllu-reader.ts";
import { checkForms, wordRow } from "./conllu-writer.ts";
import { formatFeats } from "./feats.ts";

/** The last two columns of CoNLL-X, a projective head and its label, are kept in MISC under these names. */
const PROJECTIVE_ENTRIES = ["PHead=", "PDeprel="];
const SHARED_COLUMNS = 8;

/** Reads CoNLL-X (Buchholz & Marsi 2006), with CPOSTAG as `upos` and POSTAG as `xpos`. */
export function readConllx(chunks: TextChunks, options: ReadOptions = {}): AsyncIterable<Sentence> {
  return readLines(chunks, conlluReader(options, toConlluCells), options);
}

function toConlluCells(cells: string[], at: SourceLine): string[] {
  if (cells.length === SHARED_COLUMNS) return [...cells, "_", "_"];
  if (cells.length !== SHARED_COLUMNS + 2 || cells.includes("")) return cells;
  const projective = cells.slice(SHARED_COLUMNS);
  if (!/^(?:_|\d+)$/.test(projective[0]) || /[=|]/.test(projective[1])) {
    throw errorAt(at, "CONLLX_COLUMNS", "the last two columns are not PHEAD and PDEPREL. Try `from` conllu.");
  }
  const misc = projective.flatMap((cell, index) => (cell === "_" ? [] : PROJECTIVE_ENTRIES[index] + cell));
  return [...cells.slice(0, SHARED_COLUMNS), "_", misc.join("|") || "_"];
}

/** CoNLL-X has no place for comments, multiword tokens, empty nodes, DEPS or MISC. */
export function formatConllx(sentence: Sentence): string {
  checkForms(sentence);
  const rows = sentence.words.map(({ id, form, lemma, upos, xpos, feats, head, deprel, misc }) => {
    const [projectiveHead, projectiveLabel] = PROJECTIVE_ENTRIES.map((name) =>
      misc.find((entry) => entry.startsWith(name))?.slice(name.length),
    );
    return wordRow(id, form, lemma, upos, xpos, formatFeats(feats), head, deprel, projectiveHead, projectiveLabel);
  });
  return `${rows.join("")}\n`;
}
