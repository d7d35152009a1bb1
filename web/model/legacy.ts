// Reads what the first release saved. There the text box held the whole text, and the sentences pointed into it.
import { surfaceTokens, withIdAndText } from "../../src/document/metadata.ts";
import { formatConllu } from "../../src/formats/conllu.ts";
import { spacingEntries } from "../../src/formats/spacing.ts";
import { type Entry, type ModelChoice, sentenceIn } from "./draft.ts";
import { EMPTY_DESK, entriesIn, type Records, type Saved } from "./records.ts";
import { withSpacingAfter } from "./reshaping.ts";

/** `source` is the stretch of the text that the sentence stood for. */
type OldEntry = Entry & { source?: string };

/** Moves the paragraphs and the white space of the text into its sentences. */
function placedIn(text: string, entries: readonly OldEntry[]): Entry[] {
  let end = 0;
  return entries.map(({ key, conllu, source = "", stale }, at) => {
    const start = text.indexOf(source, end);
    const before = text.slice(end, start);
    end = start + source.length;
    const isLast = at + 1 === entries.length;
    const after = text.slice(end, isLast ? undefined : text.indexOf(entries[at + 1].source ?? "", end));
    const sentence = withSpacingAfter(
      sentenceIn({ conllu }),
      spacingEntries("", { before: "", after, spelling: "" }, isLast),
    );
    if (at === 0 || /\n[^\S\n]*\n|\u2029/.test(before)) sentence.comments.unshift("# newpar");
    if (at === 0) {
      sentence.comments.unshift("# newdoc");
      surfaceTokens(sentence)[0].misc.unshift(...spacingEntries("", { before, after: " ", spelling: "" }, false));
    }
    return { key, conllu: formatConllu(sentence), isRaw: true, stale };
  });
}

export function savedByFirstRelease(records: Records, model: ModelChoice): Saved | null {
  if (!records.has("outline")) return null;
  const { name, order, nextKey, ...keys } = JSON.parse(records.get("outline") as string);
  const [entries, aside] = [keys.entries, keys.aside].map((own) => entriesIn<OldEntry>(records, own));
  const text = (records.get("text") as string | null) ?? null;
  // The sentences stood for `basis` while the latest typing had not been split, and that typing now waits in the box.
  const basis = (records.get("typing") as { basis: string } | null)?.basis ?? text;
  const box = text === null ? "" : text.slice(text.startsWith(basis as string) ? basis?.length : 0).trimStart();
  const draft = {
    name,
    model,
    order,
    nextKey,
    entries: basis === null ? entries : placedIn(basis, entries),
    aside: aside.map((entry, at) => formatConllu(withIdAndText(sentenceIn(entry), at + 1))),
  };
  return { draft, desk: { ...EMPTY_DESK, box } };
}
