// Brings the sentences into step with the typed text. Only the stretch around the typing is split again. A corrected
// sentence there keeps its corrections, hands them to the sentence that it has become, or is set aside until its text
// comes back.
import type { Sentence } from "../../src/document/sentence.ts";
import { formatConllu } from "../../src/formats/conllu.ts";
import { correctHead } from "./corrections.ts";
import { type Draft, type Entry, type Keystroke, sentenceIn, type Typing, withAside } from "./draft.ts";
import { DONE, hasMark, holdsWork, isPinned, pinned, pinsOf, RESHAPED, unpinned, withPinnedCells } from "./marks.ts";
import { PARAGRAPH_BREAK, type Span, spansOf } from "./written.ts";

/** A sentence that the segmenter found. Its span counts from the start of the text that it was given. */
export interface Found extends Span {
  conllu: string;
}

/** How many sentences on each side of the typing are split again with it, if they are in its paragraph. */
const CONTEXT = 20;
/** Among more new sentences than this, the text was replaced rather than edited, and none is taken for an heir. */
const MAX_HEIRS = 50;

/** The lengths of the common start and end of two sequences, which never overlap. The end is matched first. */
function commonEnds<Item>(a: ArrayLike<Item>, b: ArrayLike<Item>, maxTail = Infinity): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (tail < Math.min(shorter, maxTail) && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  while (head < shorter - tail && a[head] === b[head]) head++;
  return { head, tail };
}

/** The caret stands at the end of the change, which tells which of two identical sentences was deleted. */
export function typed(draft: Draft, text: string, caret = text.length): Draft {
  const earlier = draft.text ?? "";
  if (text === earlier) return draft;
  // A caret at the very end says little, since that is also where it lands when all the text is replaced.
  const isAppended = text.startsWith(earlier) || earlier.startsWith(text);
  const own = commonEnds(earlier, text, caret < text.length || isAppended ? text.length - caret : Infinity);
  const { basis, keystrokes } = draft.typing ?? { basis: earlier, keystrokes: [] };
  const keystroke = { ...own, end: earlier.length - own.tail, growth: text.length - earlier.length };
  return { ...draft, text, typing: { basis, keystrokes: [...keystrokes, keystroke] } };
}

/** Where a character has gone, unless it was deleted. */
function moved(position: number, keystrokes: readonly Keystroke[]): number | undefined {
  let at = position;
  for (const { head, end, growth } of keystrokes) {
    if (at >= end) at += growth;
    else if (at >= head) return undefined;
  }
  return at;
}

/** An entry that may have a place in the new text, and where its first character now is. */
interface Candidate {
  entry: Entry;
  start?: number;
  /** It was changed between its first and last characters, so its old text can only be a twin's. */
  isEdited?: boolean;
}

interface Plan {
  /** The range of entries to be replaced. */
  from: number;
  to: number;
  candidates: Candidate[];
  /** The stretches to be split, each with the entry that is kept whole after it. */
  gaps: { start: number; text: string; kept?: Entry }[];
}

const isInsideWord = (text: string, at: number): boolean =>
  at > 0 && /^[\p{L}\p{N}\p{M}]{2}$/u.test(text.slice(at - 1, at + 1));

function occurrences(part: string, text: string, { start, end }: Span): number[] {
  const found: number[] = [];
  const stretch = text.slice(start, end);
  for (let at = stretch.indexOf(part); at >= 0; at = stretch.indexOf(part, at + 1)) found.push(start + at);
  return found;
}

/** Finds the text of each fixed entry: where it was, or else wherever no other entry still stands. */
function keptWhole(
  fixed: readonly Candidate[],
  all: readonly Candidate[],
  text: string,
  region: Span,
): (Span & { entry: Entry })[] {
  const isInPlace = ({ entry, start }: Candidate): boolean =>
    start !== undefined && text.startsWith(entry.source ?? "", start);
  const standing = all.filter((own) => isInPlace(own) || (holdsWork(own.entry.conllu) && !own.entry.isCopy));
  const kept: (Span & { entry: Entry })[] = [];
  for (const candidate of fixed.toSorted((a, b) => Number(isInPlace(b)) - Number(isInPlace(a)))) {
    const { entry } = candidate;
    if (!entry.source) continue;
    const { length } = entry.source;
    // In a script without spaces, every boundary lies between two letters.
    const cutsWord = (at: number): boolean =>
      /\s/.test(entry.source ?? "") && (isInsideWord(text, at) || isInsideWord(text, at + length));
    const fits = (at: number): boolean =>
      !cutsWord(at) &&
      kept.every(({ start, end }) => end <= at || at + length <= start) &&
      (isInPlace(candidate) || !standing.some(({ start }) => start === at));
    const places = isInPlace(candidate) ? [candidate.start as number] : occurrences(entry.source, text, region);
    const start = places.find(fits);
    if (start !== undefined) kept.push({ entry, start, end: start + length });
  }
  return kept.sort((a, b) => a.start - b.start);
}

function planOf(draft: Draft): Plan {
  const { entries, aside } = draft;
  const [text, { basis, keystrokes }] = [draft.text as string, draft.typing as Typing];
  const [head, tail] = (["head", "tail"] as const).map((side) => Math.min(...keystrokes.map((own) => own[side])));
  const [spans, growth] = [spansOf(draft), text.length - basis.length];
  const breaksBefore = (at: number): boolean => PARAGRAPH_BREAK.test(basis.slice(spans[at - 1].end, spans[at].start));

  // The nearest sentence on each side is always included, since a change to the white space may join it to another.
  let from = Math.max(
    0,
    spans.findLastIndex(({ end }) => end < head),
  );
  let to = spans.findIndex(({ start }) => start > basis.length - tail) + 1 || spans.length;
  for (let n = 0; n < CONTEXT && from > 0 && !breaksBefore(from) && !holdsWork(entries[from - 1].conllu); n++) from--;
  for (let n = 0; n < CONTEXT && to < spans.length && !breaksBefore(to) && !holdsWork(entries[to].conllu); n++) to++;
  const region = { start: spans[from - 1]?.end ?? 0, end: (spans[to]?.start ?? basis.length) + growth };

  const candidates = entries.slice(from, to).map((entry, at): Candidate => {
    const [start, last] = [spans[from + at].start, spans[from + at].end - 1].map((own) => moved(own, keystrokes));
    const hasBothEnds = start !== undefined && last !== undefined;
    return { entry, start, isEdited: hasBothEnds && !text.startsWith(entry.source ?? "", start) };
  });

  // The segmenter has no say in boundaries that a person set, nor in a corrected sentence if the text is as it was.
  const isFixed = ({ conllu }: Entry): boolean => hasMark(conllu, RESHAPED) || (text === basis && holdsWork(conllu));
  const fixed = candidates.filter(({ entry, isEdited }) => isFixed(entry) && !isEdited);
  const returning = aside
    .filter((entry) => hasMark(entry.conllu, RESHAPED) && entry === aside.find(({ source }) => source === entry.source))
    .map((entry) => ({ entry }));
  const kept = keptWhole([...fixed, ...returning], candidates, text, region);
  const gaps = [...kept, undefined].map((next, at) => {
    const start = kept[at - 1]?.end ?? region.start;
    return { start, text: text.slice(start, next?.start ?? region.end), kept: next?.entry };
  });
  return { from, to, candidates, gaps };
}

/** What the segmenter must be given before the draft can be settled. */
export const textsToSplit = (draft: Draft): string[] => planOf(draft).gaps.map(({ text }) => text);

type Renumbering = (id: number) => number | null;

/** Where each word of a sentence is in another, if the two are mostly the same. That holds both ways or neither. */
function alignment(old: Sentence, next: Sentence): { shared: number; idOf: Renumbering } | null {
  const [before, after] = [old, next].map(({ words }) => words.map(({ form }) => form));
  const { head, tail } = commonEnds(before, after);
  const shared = head + tail;
  if (2 * shared <= Math.min(before.length, after.length)) return null;
  const growth = after.length - before.length;
  return {
    shared,
    idOf: (id) => (id <= head || growth === 0 ? id : id > before.length - tail ? id + growth : null),
  };
}

/** Copies the pins whose words are still there, and says whether that was all of them. */
function carry(old: Sentence, next: Sentence, idOf: Renumbering): [Sentence, boolean] {
  let [sentence, isWhole] = [next, !old.comments.includes(DONE) && !old.comments.includes(RESHAPED)];
  for (const word of old.words.filter((own) => pinsOf(own).length > 0)) {
    const id = idOf(word.id);
    const head = word.head ? idOf(word.head) : word.head;
    let given = word;
    if (id !== null && sentence.words[id - 1].form !== word.form) given = unpinned(given, "lemma");
    if (head === null) given = unpinned(given, "head");
    if (id !== null && head !== null && isPinned(given, "head")) sentence = correctHead(sentence, id, head);
    isWhole &&= id !== null && given === word;
    if (id === null) continue;
    const target = sentence.words[id - 1];
    const heir = pinned(withPinnedCells(target, { ...given, head }), ...pinsOf(given));
    sentence = { ...sentence, words: sentence.words.with(id - 1, heir) };
  }
  return [sentence, isWhole];
}

/** A place in the new text, with the entry that fills it once one is chosen. */
interface Slot {
  start: number;
  source: string;
  conllu: string;
  entry?: Entry;
}

/** Gives each candidate an open slot with the same text, and with `byPlace` the same start. Returns those left over. */
function fillSlots(slots: readonly Slot[], candidates: readonly Candidate[], byPlace = false): Candidate[] {
  const taken = new Set(slots.map(({ entry }) => entry));
  const open = new Map<string | undefined, Slot[]>();
  for (const slot of slots) if (!slot.entry) open.get(slot.source)?.push(slot) ?? open.set(slot.source, [slot]);
  return candidates.filter(({ entry, start }) => {
    if (taken.has(entry)) return false;
    const slot = open.get(entry.source)?.find((own) => !own.entry && (!byPlace || own.start === start));
    if (slot) slot.entry = entry;
    return !slot;
  });
}

/** The open slot that a sentence has become: that with most of its pinned words, then most words, then the nearest. */
function heirOf(
  { entry, start = 0 }: Candidate,
  slots: readonly Slot[],
): { slot: Slot; idOf: Renumbering } | undefined {
  const sentence = sentenceIn(entry);
  const pinnedWords = sentence.words.filter((word) => pinsOf(word).length > 0);
  const open = slots.filter((slot) => !slot.entry);
  return (open.length > MAX_HEIRS ? [] : open)
    .flatMap((slot) => {
      const aligned = alignment(sentence, sentenceIn(slot));
      if (!aligned) return [];
      const held = pinnedWords.filter(({ id }) => aligned.idOf(id) !== null).length;
      return [{ slot, held, distance: Math.abs(slot.start - start), ...aligned }];
    })
    .sort((a, b) => b.held - a.held || b.shared - a.shared || a.distance - b.distance)[0];
}

/** Takes in the sentences found in each of `textsToSplit`. If those have changed since, the draft stays as it is. */
export function settled(draft: Draft, found: ReadonlyMap<string, readonly Found[]>): Draft {
  if (!draft.typing) return draft;
  const { from, to, candidates, gaps } = planOf(draft);
  if (!gaps.every(({ text }) => found.has(text))) return draft;
  const slots = gaps.flatMap(({ start, text, kept }): Slot[] => [
    ...(found.get(text) ?? []).map((own) => ({
      ...own,
      start: start + own.start,
      source: text.slice(own.start, own.end),
    })),
    ...(kept ? [{ start: start + text.length, source: kept.source ?? "", conllu: kept.conllu, entry: kept }] : []),
  ]);

  let { nextKey } = draft;
  const leaving: Entry[] = [];
  function bequeath(candidate: Candidate, among: readonly Slot[]): boolean {
    const old = candidate.entry;
    const heir = heirOf(candidate, among);
    if (!heir) return false;
    const { slot, idOf } = heir;
    const [sentence, isWhole] = carry(sentenceIn(old), sentenceIn(slot), idOf);
    const key = isWhole ? old.key : nextKey++;
    const isCopy = old.isCopy || !isWhole;
    slot.entry = { key, conllu: formatConllu(sentence), source: slot.source, stale: "all", isCopy };
    if (!isWhole) leaving.push(old);
    return true;
  }
  function isEditedInPlace(candidate: Candidate): boolean {
    const { entry, start } = candidate;
    if (start === undefined || entry.isCopy || !holdsWork(entry.conllu)) return false;
    const end = start + (entry.source ?? "").length;
    const overlapping = slots.filter((slot) => slot.start < end && start < slot.start + slot.source.length);
    if (bequeath(candidate, overlapping)) return true;
    if (candidate.isEdited) leaving.push(entry);
    return Boolean(candidate.isEdited);
  }

  // The claims on a slot, strongest first: an entry that is still there, one that was edited there, one with the same
  // text from nearby or from among those set aside, and one that is merely alike.
  const displaced = fillSlots(slots, candidates, true).filter((candidate) => !isEditedInPlace(candidate));
  const gone = fillSlots(slots, displaced).filter(({ entry }) => holdsWork(entry.conllu));
  // Another model may find other words in the same text.
  const wordsIn = (conllu: string): string => String(conllu.match(/^[\d-]+\t[^\t]+/gm));
  for (const slot of slots) {
    if (slot.entry && !holdsWork(slot.entry.conllu) && wordsIn(slot.entry.conllu) !== wordsIn(slot.conllu))
      slot.entry = undefined;
  }
  const stillAside = fillSlots(
    slots,
    draft.aside.map((entry) => ({ entry })),
  ).map(({ entry }) => entry);
  // Of identical sentences the first that is set aside returns first, and one with a typo is likelier to than one deleted.
  for (const candidate of gone.toSorted((a, b) => Number(a.start === undefined) - Number(b.start === undefined)))
    if (!bequeath(candidate, slots)) leaving.push(candidate.entry);
  const aside = withAside(stillAside, leaving);

  const middle = slots.map(
    ({ entry, conllu, source }): Entry => entry ?? { key: nextKey++, conllu, source, stale: "all" },
  );
  const entries = [...draft.entries.slice(0, from), ...middle, ...draft.entries.slice(to)];
  return { ...draft, typing: null, entries, aside, nextKey };
}
