// Runs micromark over a document a section at a time, because its time grows as the square of the length that it is given.
import { parse, postprocess, preprocess } from "micromark";
import { gfm } from "micromark-extension-gfm";
import { count, errorAt } from "../../document/messages.ts";

export type Event = ReturnType<typeof postprocess>[number];
type Extension = ReturnType<typeof gfm>;
type Construct = Exclude<NonNullable<Extension["text"]>[string], unknown[] | undefined>;

export interface Section {
  events: Event[];
  /** Adding this to the offset of an event gives its offset in the source. */
  shift: number;
  /** Where the section starts in the source. A token that starts earlier goes on from the section before. */
  start: number;
}

/** The start of a line at which parsing can begin again. */
interface Restart {
  offset: number;
  /** Lines without prose that open the list items, the table or the paragraph that the line is in. */
  preamble: string;
}

/** The labels of the links and footnotes that a document defines, under micromark's own names. */
interface Labels {
  defined: string[];
  gfmFootnotes: string[];
}

/** This is micromark's code for a line feed. */
const LINE_FEED = -4;
const SECTION_LENGTH = 3000;
/** A paragraph is cut only this far from its start and from the end of the text, so a span of this length stays whole. */
const PARAGRAPH_MARGIN = 4000;
/** A list item or quotation that opens further right than this is nested about 100 levels deep, or more. */
const MAX_CONTAINER_COLUMN = 400;
/** The time that the marks of emphasis and links take grows as the square of their number in one paragraph. */
const MAX_MARKS = 5000;

const BLOCKS = new Set([
  "content",
  "atxHeading",
  "setextHeading",
  "thematicBreak",
  "codeFenced",
  "codeIndented",
  "htmlFlow",
  "listItemPrefix",
  "tableRow",
]);

/** Calls `check` wherever micromark meets one of the characters, and matches nothing. */
function watching(
  characters: string,
  check: (context: ThisParameterType<Construct["tokenize"]>) => void,
): Extension["text"] {
  const construct: Construct = {
    // The construct adds no place of its own at which micromark stops to try constructs.
    previous: () => false,
    tokenize(_effects, _ok, nok) {
      check(this);
      return nok;
    },
  };
  return Object.fromEntries(Array.from(characters, (character) => [character.charCodeAt(0), construct]));
}

function limits(lineOf: (offset: number) => { file: string; line: number }): Extension {
  const marks = new WeakMap<object, number>();
  return {
    document: watching(">-*+0123456789", (context) => {
      const { column, offset } = context.now();
      if (column <= MAX_CONTAINER_COLUMN) return;
      const problem = `lists and quotations are nested beyond the limit of ${count(MAX_CONTAINER_COLUMN, "column")}.`;
      throw errorAt(lineOf(offset), "MARKUP_TOO_DEEP", `${problem} If this is not Markdown, set \`from\` to text.`);
    }),
    text: watching("*_~[]<`", (context) => {
      const seen = (marks.get(context) ?? 0) + 1;
      marks.set(context, seen);
      if (seen <= MAX_MARKS) return;
      const problem = `the paragraph has more than the limit of ${count(MAX_MARKS, "mark")} such as * and [.`;
      const remedy = "Put blank lines into it, or set `from` to text.";
      throw errorAt(lineOf(context.now().offset), "MARKUP_TOO_LONG", `${problem} ${remedy}`);
    }),
  };
}

/**
 * GitHub's syntax, without what the text cannot hold. Left in, tables would be tried on every line, and bare addresses
 * at every word. The constructs for addresses are listed under the characters that they begin with.
 */
function syntaxFor(text: string): Extension {
  const syntax = gfm();
  const [hasLink, hasEmail] = [/:\/\/|www\./i.test(text), /[\w+.-]@/.test(text)];
  const beginnings = hasEmail ? /./ : hasLink ? /[![\]~hw]/i : /[![\]~]/;
  const inline = Object.entries(syntax.text ?? {}).filter(([code]) => beginnings.test(String.fromCharCode(+code)));
  // The row below a table's header has a dash next to a bar or a colon.
  const hasTable = /-[ \t]*[|:]|[|:][ \t]*-/.test(text);
  return { ...syntax, text: Object.fromEntries(inline), flow: hasTable ? syntax.flow : {} };
}

/** Finds the last line that begins a block or a table's row, or that lies well within a long paragraph. */
function lastRestart(events: readonly Event[], text: string): Restart {
  const lineStart = (offset: number): number => text.lastIndexOf("\n", offset - 1) + 1;
  /** The open tokens, and for some of them the lines that would open them again, which are written from `from` to `to`. */
  const open: { token: Event[1]; opener?: { from: number; to: number; ending: string } }[] = [];
  let last = { offset: 0, openers: open.map(({ opener }) => opener) };
  for (const [kind, token] of events) {
    if (kind === "exit") {
      open.pop();
      continue;
    }
    const { start, end } = token;
    const type: string = token.type;
    const parent = open.at(-1);
    const isInLongParagraph =
      type === "lineEnding" &&
      parent?.token.type === "paragraph" &&
      Math.min(start.offset - parent.token.start.offset, text.length - end.offset) > PARAGRAPH_MARGIN;
    if (BLOCKS.has(type) || isInLongParagraph)
      last = { offset: isInLongParagraph ? start.offset + 1 : start.offset, openers: open.map(({ opener }) => opener) };
    const from = start.offset;
    // An empty heading fills a list item or footnote without adding a word.
    if (parent && type === "listItemPrefix") {
      last.openers.pop();
      parent.opener = { from, to: end.offset, ending: text[end.offset] === "\n" ? " #" : "#" };
    } else if (parent && type === "gfmFootnoteDefinitionLabel") parent.opener = { from, to: end.offset, ending: ": #" };
    else if (parent && type === "tableHead") parent.opener = { from, to: end.offset, ending: "" };
    open.push({ token, opener: type === "paragraph" ? { from, to: from, ending: "x" } : undefined });
  }
  const offset = last.offset && lineStart(last.offset);
  const lines = last.openers.flatMap((opener) =>
    opener && opener.from < offset
      ? `${text.slice(opener.from && lineStart(opener.from), opener.to)}${opener.ending}\n`
      : [],
  );
  return { offset, preamble: lines.join("") };
}

/** With `onlyBlocks`, the text within the blocks is cut into its lines and nothing more. */
function* sectionsWith(labels: Labels, source: string, file: string, onlyBlocks = false): Iterable<Section> {
  let preamble = "";
  for (let start = 0, length = SECTION_LENGTH; start < source.length; ) {
    const end = source.indexOf("\n", start + length) + 1 || source.length;
    const text = preamble + source.slice(start, end);
    const shift = start - preamble.length;
    const lineOf = (offset: number) => ({ file, line: source.slice(0, shift + offset).split("\n").length });
    const parser = Object.assign(parse({ extensions: [syntaxFor(text), limits(lineOf)] }), labels);
    if (onlyBlocks) parser.constructs.text = { [LINE_FEED]: parser.constructs.text[LINE_FEED] };
    const all = postprocess(parser.document().write(preprocess()(text, undefined, true)));
    // The last block may go on beyond the text, so it is left to the next section.
    const next = end === source.length ? { offset: text.length, preamble } : lastRestart(all, text);
    if (shift + next.offset <= start) {
      length = 2 * text.length;
      continue;
    }
    const events = all.filter(([, token]) => shift + token.end.offset > start && token.start.offset < next.offset);
    yield { events, shift, start };
    start = shift + next.offset;
    preamble = next.preamble;
    length = SECTION_LENGTH + preamble.length;
  }
}

export function sectionsOf(source: string, file: string): Iterable<Section> {
  const labels: Labels = { defined: [], gfmFootnotes: [] };
  // A link may come before its definition, so a first pass collects the labels.
  const lastLabel = source.lastIndexOf("]:");
  if (source.length > SECTION_LENGTH && lastLabel >= 0)
    for (const { start } of sectionsWith(labels, source, file, true)) if (start > lastLabel) break;
  return sectionsWith(labels, source, file);
}
