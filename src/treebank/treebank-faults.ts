// The faults that a sentence has only in the light of those before it.

import { commentValue, sentenceId } from "../document/comments.ts";
import { quote } from "../document/messages.ts";
import { endsGlued, NO_SPACE_AFTER } from "../document/metadata.ts";
import type { Word } from "../document/sentence.ts";
import { detached } from "../document/strings.ts";
import { type Finding, type Place, placeIn, type ReadSentence, type SentenceFault } from "./findings.ts";
import { hasGraph } from "./graph-faults.ts";

const PARALLEL_ID_COMMENT = /^# ?parallel_id\s*=?\s*/;
/** Such as `pud/n01001`, with `/alt2` for a second translation and `/part2` for the second part of one. */
const PARALLEL_ID = /^([a-z]+\/[-\da-z]+)(?:\/(?=.)(?:alt([1-9]\d*))?(?:part([1-9]\d*))?)?$/;
/** The validator lets a document or paragraph that has an id follow `SpaceAfter=No`. */
const BARE_OPENING = /^#\s*new(?:doc|par)(?:\s+\S+)?$/;
const ENHANCED_ORPHAN = /(?:^|\|)[\d.]+:orphan/;

const isEnhanced = ({ head, deprel, deps }: Word): boolean => deps !== null && deps !== `${head}:${deprel}`;

/** Remembers what it needs of each sentence of a treebank, in order to judge the later ones. */
export class TreebankMemory {
  /** Where each id, and each kind of sentence, was first seen. */
  readonly #firstSeen = new Map<string, string>();
  readonly #parallelNumbers = new Map<string, (number | undefined)[]>();
  #followsGlue = false;
  #firstGraph: Place | undefined;
  #hasEnhancement = false;

  *faultsOf(read: ReadSentence): Iterable<SentenceFault> {
    const { sentence, file, line } = read;
    const seen = this.#firstSeen;
    function note(key: string): string | undefined {
      const earlier = seen.get(key);
      if (!earlier) seen.set(detached(key), `${file}:${line}`);
      return earlier;
    }

    const parallelId = commentValue(sentence.comments, PARALLEL_ID_COMMENT);
    for (const [name, id] of Object.entries({ id: sentenceId(sentence), parallel_id: parallelId })) {
      const earlier = id && note(`${name} ${id}`);
      if (!earlier) continue;
      const message = `the ${name} ${quote(id)} was already used at ${earlier}. Give each sentence its own.`;
      yield { habit: `repeated ${name}`, message };
    }
    if (parallelId !== null) yield* this.#parallelFaults(parallelId);

    if (this.#followsGlue && sentence.comments.some((comment) => BARE_OPENING.test(comment)))
      yield {
        habit: "glue",
        message: `a paragraph begins, but the one before ends in ${NO_SPACE_AFTER}. Delete that.`,
      };
    this.#followsGlue = endsGlued(sentence);

    const [own, other] = hasGraph(sentence) ? ["a graph", "no graph"] : ["no graph", "a graph"];
    if (own === "a graph") this.#firstGraph ??= placeIn(read);
    this.#hasEnhancement ||= sentence.emptyNodes.length > 0 || sentence.words.some(isEnhanced);
    if (!note(own) && seen.has(other)) {
      const problem = `the sentence has ${own} in DEPS, but the one at ${seen.get(other)} has ${other}.`;
      yield { message: `${problem} Fill in DEPS everywhere or nowhere.` };
    }
    const isFirstEmpty = sentence.emptyNodes.length > 0 && !note("empty");
    const hasOrphan = sentence.words.some(({ deps }) => deps?.includes("orphan") && ENHANCED_ORPHAN.test(deps));
    if (hasOrphan) note("orphan");
    if ((isFirstEmpty || hasOrphan) && seen.has("empty") && seen.has("orphan")) {
      const problem = `DEPS shows gapping by an empty node at ${seen.get("empty")}, and by orphan at ${seen.get("orphan")}.`;
      yield { habit: "gapping", message: `${problem} Use one way throughout.` };
    }
  }

  /** The faults that only the whole treebank shows. */
  finalFaults(): Finding[] {
    const message = "DEPS only copies the basic trees, throughout. Write _ there, or add enhancements.";
    return this.#firstGraph && !this.#hasEnhancement ? [{ ...this.#firstGraph, message }] : [];
  }

  /** The translations of one sentence, and the parts of one translation, are either unnumbered or count from 1. */
  *#parallelFaults(id: string): Iterable<SentenceFault> {
    const [, original, ...digits] = PARALLEL_ID.exec(id) ?? [];
    const fault = (remedy: string) => ({ habit: "parallel", message: `the parallel_id is ${quote(id)}. ${remedy}` });
    if (!original) return yield fault("Write corpus/sentence in lower case, with any /alt1 or /part1 after it.");
    const numbers = digits.map((own) => (own ? Number(own) : undefined));
    const before = this.#parallelNumbers.get(original);
    const follows = (number: number | undefined, at: number): boolean =>
      before ? number === (before[at] && before[at] + 1) : (number ?? 1) === 1;
    if (!numbers.every(follows)) yield fault("Number the alternatives and the parts of a sentence 1, 2, 3 and so on.");
    this.#parallelNumbers.set(detached(original), numbers);
  }
}
