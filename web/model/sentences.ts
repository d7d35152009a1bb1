// Sentences on their way into the document and out of it.
import { opensParagraph } from "../../src/document/comments.ts";
import { describesDocument, languageComment, opensDocument, statesLanguage } from "../../src/document/documents.ts";
import { endsGlued, NO_SPACE_AFTER } from "../../src/document/metadata.ts";
import { sentenceOf } from "../../src/document/sentence.ts";
import { formatConllu } from "../../src/formats/conllu.ts";
import { textWriter } from "../../src/formats/spacing.ts";
import { type Draft, EMPTY_DRAFT, type Entry, indexOfKey, sentenceIn } from "./draft.ts";
import { holdsWork } from "./marks.ts";
import { spacingAfter, withSpacingAfter } from "./reshaping.ts";

/** A sentence that has been read, and is not yet in the document. */
export type Found = Pick<Entry, "conllu" | "isRaw" | "language">;

const entryOf = (found: Found, key: number): Entry => ({ ...found, key, stale: found.isRaw ? "all" : undefined });

export const appended = (draft: Draft, found: readonly Found[]): Draft => ({
  ...draft,
  entries: draft.entries.concat(found.map((own, at) => entryOf(own, draft.nextKey + at))),
  nextKey: draft.nextKey + found.length,
});

export const opened = (draft: Draft, name: string | null, found: readonly Found[]): Draft =>
  appended({ ...draft, name, entries: [] }, found);

const SAMPLE = ["The ferry leaves at noon.", "I saw a man on the pier with a telescope."];

/** The sample's words and language are known, so that a first visit needs no detector. */
export function sampleDraft(): Draft {
  const found = SAMPLE.map((text, at) => {
    const sentence = sentenceOf(text.split(/ |(?=\.)/));
    sentence.words.at(-2)?.misc.push(NO_SPACE_AFTER);
    sentence.comments = [...(at === 0 ? ["# newdoc", "# newpar"] : []), `# text = ${text}`];
    return { conllu: formatConllu(sentence), isRaw: true, language: "en" };
  });
  return appended(EMPTY_DRAFT, found);
}

/** A sample that nobody has touched makes way for the first text or file. */
export const isSample = ({ name, entries }: Draft): boolean =>
  name === null &&
  entries.length === SAMPLE.length &&
  entries.every((entry, at) => !holdsWork(entry) && sentenceIn(entry).text === SAMPLE[at]);

/** These comments say where a sentence stands, and hold for those after it too. */
const isAboutPlace = (comment: string): boolean =>
  describesDocument(comment) || statesLanguage(comment) || /^#\s*(?:newpar|global\.)/.test(comment);

/** The next sentence takes over the opening of a document or paragraph, unless it has such an opening itself. */
export function removed(draft: Draft, key: number): Draft {
  const at = indexOfKey(draft, key);
  const [gone, next] = draft.entries.slice(at, at + 2);
  if (!next) return { ...draft, entries: draft.entries.slice(0, at) };
  const { comments } = sentenceIn(next);
  const isHanded = (comment: string): boolean =>
    isAboutPlace(comment) && !comments.some((own) => opensDocument(own) || own.slice(0, 8) === comment.slice(0, 8));
  const opening = sentenceIn(gone).comments.flatMap((comment) => (isHanded(comment) ? `${comment}\n` : []));
  return { ...draft, entries: draft.entries.toSpliced(at, 2, { ...next, conllu: opening.join("") + next.conllu }) };
}

/** Groups the entries. Raw sentences that nobody has worked on form runs, which another model may split its own way. */
function runsOf({ entries }: Draft, spared: readonly number[]): { entries: Entry[]; text?: string }[] {
  // Code from markup is one word, which its text alone would not show.
  const isFree = (entry: Entry | undefined): boolean =>
    entry?.isRaw === true && !holdsWork(entry) && !spared.includes(entry.key) && !entry.conllu.includes("Verbatim=");
  const groups: Entry[][] = [];
  for (const [at, entry] of entries.entries()) {
    if (isFree(entry) && isFree(entries[at - 1]) && !/^# newdoc/m.test(entry.conllu)) groups.at(-1)?.push(entry);
    else groups.push([entry]);
  }
  return groups.map((run) => {
    const { write } = textWriter();
    return { entries: run, text: isFree(run[0]) ? run.map((own) => write(sentenceIn(own), 0)).join("") : undefined };
  });
}

export const textsToSplit = (draft: Draft, spared: readonly number[]): string[] =>
  runsOf(draft, spared).flatMap(({ text }) => text ?? []);

/** Replaces each run whose text has been split. A run that a person has worked on since has another text, and stays. */
export function splitAgain(draft: Draft, spared: readonly number[], splits: ReadonlyMap<string, Found[]>): Draft {
  let { nextKey } = draft;
  const entries = runsOf(draft, spared).flatMap(({ entries: run, text = "" }) => {
    const found = splits.get(text) ?? [];
    if (found.length === 0) return run;
    const opening = sentenceIn(run[0]).comments.filter(isAboutPlace);
    return found.map((own, at) => {
      let sentence = sentenceIn(own);
      if (at === 0) sentence.comments = [...opening, ...sentence.comments.filter((line) => !isAboutPlace(line))];
      if (at === found.length - 1) sentence = withSpacingAfter(sentence, spacingAfter(sentenceIn(run[run.length - 1])));
      return entryOf({ ...own, conllu: formatConllu(sentence) }, nextKey++);
    });
  });
  return { ...draft, entries, nextKey };
}

/** Gives each sentence's CoNLL-U. Raw ones get the ids and the comments on their language that `parse` would write. */
export function* writtenSentences({ entries, model }: Draft): Iterable<string> {
  const taken = new Set(entries.map(({ conllu }) => /^# *sent_id *= *(.*)/m.exec(conllu)?.[1]));
  let [document, paragraph, ordinal, language] = [0, 0, 0, "en"];
  for (const [at, entry] of entries.entries()) {
    if (!entry.isRaw) {
      yield entry.conllu;
      continue;
    }
    let sentence = sentenceIn(entry);
    const { comments } = sentence;
    if (document === 0 || comments.some(opensDocument)) [document, paragraph, language] = [document + 1, 0, "en"];
    if (paragraph === 0 || opensParagraph(sentence)) [paragraph, ordinal] = [paragraph + 1, 0];
    do ordinal++;
    while (taken.has(`${document}-${paragraph}-${ordinal}`));
    const added = [`# sent_id = ${document}-${paragraph}-${ordinal}`];
    if (model === null && entry.language && entry.language !== language) added.unshift(languageComment(entry.language));
    language = entry.language ?? language;
    comments.splice(comments.filter(isAboutPlace).length, 0, ...added);
    // UD allows no paragraph to begin in the middle of a word.
    const next = entries[at + 1];
    if (endsGlued(sentence) && (!next || opensParagraph(sentenceIn(next)))) sentence = withSpacingAfter(sentence, []);
    yield formatConllu(sentence);
  }
}
