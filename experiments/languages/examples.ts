// Model-written sentences that show what a treebank lacks, such as commands with pronouns: as trees, as examples of
// splitting, and as plain text for the teacher.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NO_SPACE_AFTER } from "../../src/document/metadata.ts";
import { blankWord, sentenceOf } from "../../src/document/sentence.ts";
import type { Sentence } from "../../src/entries/index.ts";
import type { TreebankOptions } from "../../src/entries/train.ts";
import { modelWritten, treesIn } from "./files.ts";
import type { Language } from "./languages.ts";

/** A token ends at a space, at a bar, after ¿ or ¡, and before a closing mark. `dilo=di+lo` gives a token's words. */
const TOKEN = /([¿¡,.?!]|[^ |=,.?!]+)(?:=([^ |,.?!]+))?( |$)?/g;
/** A few sentences are repeated, to hold their own against a whole treebank. */
const copiesOf = (sentences: number): number => (sentences < 500 ? 3 : 1);

function exampleOf(line: string): Sentence {
  const sentence = sentenceOf([]);
  const { words, multiwordTokens } = sentence;
  for (const [, form, parts, space] of line.matchAll(TOKEN)) {
    const [first, misc] = [words.length + 1, space === undefined ? [NO_SPACE_AFTER] : []];
    if (!parts) words.push({ ...blankWord(first, form), misc });
    else {
      for (const part of parts.split("+")) words.push(blankWord(words.length + 1, part));
      multiwordTokens.push({ first, last: words.length, form, feats: {}, misc });
    }
  }
  return sentence;
}

const linesOf = (path: string): string[] => readFileSync(path, "utf8").match(/^[^#\n].*/gm) ?? [];

/** The everyday text that a teacher labels. The examples are written into `work` without their marks, as a part of it. */
export function everydayText(code: string, work: string): string[] {
  const ofExamples = modelWritten("examples", `${code}.txt`).map((path) => {
    const plain = join(work, `${code}-examples.txt`);
    writeFileSync(
      plain,
      linesOf(path)
        .join("\n")
        .replace(/\||=[^ |,.?!\n]+/g, ""),
    );
    return plain;
  });
  return [...modelWritten("everyday", `${code}.txt`), ...ofExamples];
}

/** The trees in trees/ teach the network too. The lines in examples/ only show a segmenter where the words are. */
export function everydayTreebanks(
  code: string,
  name: string,
  { relabel, weight }: Pick<Language, "relabel"> & Pick<TreebankOptions, "weight"> = {},
): TreebankOptions[] {
  const examples = modelWritten("examples", `${code}.txt`).map((path) => {
    const lines = linesOf(path);
    return Array.from({ length: copiesOf(lines.length) }, () => lines.map(exampleOf)).flat();
  });
  const trees = modelWritten("trees", `${code}.conllu`).map((path) => (relabel ? treesIn(path).map(relabel) : path));
  return [...trees.map((train) => ({ name, train, weight })), ...examples.map((train) => ({ name, train }))];
}
