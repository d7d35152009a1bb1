// The annotations that are likeliest to be mistakes. A model finds a mistake unlikely, but also every way of annotating
// that its own treebank lacks. So an annotation is a suspect only if it is unusual in the checked treebank too.
import { quote } from "../document/messages.ts";
import type { Sentence, Word } from "../document/sentence.ts";
import type { Example, Prediction } from "../models/network.ts";
import { exampleOf } from "../pipeline/examples.ts";
import { type Finding, placeIn, type ReadSentence } from "./findings.ts";

/** An annotation that the model finds likelier than this is no suspect. */
const MAX_PROBABILITY = 0.05;
/** The weight of each excuse beside the log probability. The weights were fitted on mistakes planted in GUM's training set. */
const WEIGHTS = { construction: 3, label: 4, neighbours: 6 };
/** This many words on each side count as a word's neighbours. */
const REACH = 3;
const BATCH_SENTENCES = 200;

/** What the model makes of a word's arc, or of its tag. */
interface Verdict {
  label: string;
  given: string;
  expected: string;
  logChance: number;
}

interface Candidate extends Pick<Verdict, "label" | "logChance"> {
  finding: Finding;
  construction: string;
  disputedNeighbours: number;
}

const headOf = ({ id, head }: Word, { words }: Sentence): number | null =>
  head === null || head === id || head > words.length ? null : head;

function exampleToAppraise(sentence: Sentence): Example {
  const { words } = sentence;
  const heads = words.map((word) => headOf(word, sentence));
  const annotation = { heads, deprels: words.map(({ deprel }) => deprel), upos: words.map(({ upos }) => upos) };
  return { ...exampleOf(sentence, []), annotation };
}

/** The verdicts on all the arcs, and those on all the tags. */
function verdictsOn(sentence: Sentence, { heads, deprels, upos, appraisal }: Prediction): Verdict[][] {
  const { words } = sentence;
  if (!appraisal) return [];
  function arc(head: number | null, deprel: string | null): string {
    if (head === 0) return deprel === null || deprel === "root" ? "the root" : `the root, as ${deprel}`;
    return head === null ? "unattached" : `${deprel ?? "a dependent"} of ${head} ${quote(words[head - 1].form)}`;
  }
  return [
    words.map((word, at) => ({
      label: `DEPREL ${word.deprel}`,
      given: arc(headOf(word, sentence), word.deprel),
      expected: arc(heads[at], deprels[at]),
      logChance: Math.min(appraisal.head[at], appraisal.deprel[at]),
    })),
    words.map((word, at) => ({
      label: `UPOS ${word.upos}`,
      given: `tagged ${word.upos}`,
      expected: `tagged ${upos?.[at]}`,
      logChance: appraisal.upos[at],
    })),
  ];
}

function constructionOf({ id, upos, head, deprel }: Word, { words }: Sentence): string {
  const offset = (head ?? 0) - id;
  const distance = Math.min(3, Math.floor(Math.log2(Math.abs(offset))));
  return `${upos} ${deprel} ${words[(head ?? 0) - 1]?.upos} ${offset > 0} ${distance}`;
}

const isDisputed = ({ given, expected }: Verdict): boolean => given !== expected;

/** Takes sentences one by one. `finish` gives the suspects, with the likeliest mistake first. */
export function createSuspectList(predict: (examples: readonly Example[]) => Prediction[]): {
  add(read: ReadSentence): void;
  finish(): Finding[];
} {
  const waiting: ReadSentence[] = [];
  const candidates: Candidate[] = [];
  /** `uses` counts each construction and label, and `disputes` how often the model disagrees with each label. */
  const [uses, disputes] = [new Map<string, number>(), new Map<string, number>()];
  const countIn = (counts: Map<string, number>, key: string): unknown => counts.set(key, (counts.get(key) ?? 0) + 1);

  function appraise(read: ReadSentence, prediction: Prediction): void {
    const { sentence } = read;
    const constructions = sentence.words.map((word) => constructionOf(word, sentence));
    for (const construction of constructions) countIn(uses, construction);
    for (const verdicts of verdictsOn(sentence, prediction)) {
      for (const [at, verdict] of verdicts.entries()) {
        const { label, given, expected, logChance } = verdict;
        countIn(uses, label);
        if (!isDisputed(verdict)) continue;
        countIn(disputes, label);
        if (logChance > Math.log(MAX_PROBABILITY)) continue;
        const message = `Word ${at + 1} ${quote(sentence.words[at].form)} is ${given}. The model would have it ${expected}.`;
        const disputedNeighbours =
          verdicts.slice(Math.max(0, at - REACH), at + REACH + 1).filter(isDisputed).length - 1;
        const finding = { ...placeIn(read, at + 1), message };
        candidates.push({ finding, label, logChance, construction: constructions[at], disputedNeighbours });
      }
    }
  }

  function appraiseWaiting(): void {
    const predictions = predict(waiting.map(({ sentence }) => exampleToAppraise(sentence)));
    for (const [at, read] of waiting.splice(0).entries()) appraise(read, predictions[at]);
  }

  /**
   * An annotation is excused if the treebank often has its construction, if the model often disputes its label, or if
   * the model disputes its neighbours too, and so has probably lost its way.
   */
  function plausibility({ logChance, construction, label, disputedNeighbours }: Candidate): number {
    return (
      logChance +
      WEIGHTS.construction * Math.log(uses.get(construction) as number) +
      WEIGHTS.label * Math.log((disputes.get(label) as number) / (1 + (uses.get(label) as number))) +
      WEIGHTS.neighbours * Math.log(1 + disputedNeighbours)
    );
  }

  return {
    add(read) {
      if (!read.isRenumbered && waiting.push(read) === BATCH_SENTENCES) appraiseWaiting();
    },
    finish() {
      appraiseWaiting();
      const ranked = candidates.map((candidate) => ({ finding: candidate.finding, score: plausibility(candidate) }));
      return ranked.sort((a, b) => a.score - b.score).map(({ finding }) => finding);
    },
  };
}
