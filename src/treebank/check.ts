// Every fault of a treebank, in one pass over its files.
import { count } from "../document/messages.ts";
import type { TextChunks } from "../io/lines.ts";
import { MAX_SENTENCE_WORDS } from "../pipeline/examples.ts";
import {
  abridged,
  capitalised,
  type Finding,
  Occurrences,
  type Place,
  placeIn,
  type ReadSentence,
  rowId,
} from "./findings.ts";
import { LabelCounts } from "./labels.ts";
import { readForChecking } from "./read.ts";
import { sentenceFaults } from "./sentence-faults.ts";
import { TreebankMemory } from "./treebank-faults.ts";

export interface TreebankFile {
  name: string;
  read(onBadBytes: () => void): TextChunks;
}

/** The faults come in the order of their files and lines. `onSentence` hears of each sentence that could be read. */
export async function findFaults(
  files: readonly TreebankFile[],
  onSentence: (read: ReadSentence) => void,
): Promise<Finding[]> {
  const labels = new LabelCounts<Place>();
  const memory = new TreebankMemory();
  const ofFiles: Finding[][] = [];
  const ifFeatures: Finding[] = [];

  for (const { name: file, read: open } of files) {
    const faults: Finding[] = [];
    const habits = new Occurrences<Finding>();
    // Bad bytes are read as U+FFFD, which is reported on every line that has it.
    const text = open(() => {});
    let hasSoundWord = false;
    for await (const read of readForChecking(text, file, faults)) {
      const { words, emptyNodes } = read.sentence;
      if (read.damaged.size === words.length && words.every(({ upos }) => upos === null)) continue;
      hasSoundWord = true;
      if (words.length > MAX_SENTENCE_WORDS) {
        const message = `the sentence has ${count(words.length, "word")}, and the limit is ${MAX_SENTENCE_WORDS}. Split it.`;
        faults.push({ ...placeIn(read), message });
        continue;
      }
      for (const { row, message, habit, needsFeatures } of [...sentenceFaults(read), ...memory.faultsOf(read)]) {
        const finding = { ...placeIn(read, row), message };
        if (needsFeatures) ifFeatures.push(finding);
        else if (habit) habits.add(habit, () => finding);
        else faults.push(finding);
      }
      for (const word of words) labels.add(word, () => placeIn(read, word.id));
      for (const node of emptyNodes) labels.add({ ...node, deprel: null }, () => placeIn(read, rowId(node)));
      onSentence(read);
    }
    for (const { first, count: total } of habits.kinds.values()) faults.push(...abridged(first, total));
    ofFiles.push(hasSoundWord || faults.length < 2 ? faults : [notConllu(faults)]);
  }

  ofFiles.push(memory.finalFaults(), labels.hasFeatures() ? ifFeatures : []);
  for (const { first, count: total, message } of labels.oddLabels()) {
    const findings = first.map((place) => ({ ...place, message }));
    ofFiles.push(abridged(findings, total));
  }
  const order = new Map(files.map(({ name }, index) => [name, index]));
  const rankOf = ({ file }: Finding): number => order.get(file) as number;
  return ofFiles
    .flat()
    .map((fault) => ({ ...fault, message: capitalised(fault.message) }))
    .sort((a, b) => rankOf(a) - rankOf(b) || a.line - b.line);
}

/** In a file that is not CoNLL-U every line is at fault, so only the first fault is reported. */
function notConllu([first]: Finding[]): Finding {
  return { ...first, message: `${first.message} No line of this file could be read as a word of CoNLL-U.` };
}
