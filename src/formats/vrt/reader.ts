// Vertical text as CWB and Sketch Engine take it: a token a line, with tabs between its attributes, among tags.
import { decodeXML } from "entities/decode";
import { createDocumentTracker } from "../../document/documents.ts";
import { count, errorAt } from "../../document/messages.ts";
import { NO_SPACE_AFTER } from "../../document/metadata.ts";
import { readOrPassOver } from "../../document/passed-over.ts";
import { type Sentence, type SourceLine, sentenceOf } from "../../document/sentence.ts";
import { MAX_GROUP_LINES, type ReadOptions, readLines, type TextChunks } from "../../io/lines.ts";
import { addRow } from "../conllu-rows.ts";
import { COLUMNS, ColumnOrder, furtherColumnsComment, miscEntry } from "../further-columns.ts";
import { formOf } from "../spacing.ts";
import { withoutPadding } from "../spreadsheet.ts";
import { formatTag, PARAGRAPH_PREFIX, parseTag, STRUCTURE_COMMENT, TAG_ENTRIES, type Tag } from "./tags.ts";

const [ID, HEAD, DEPREL] = ["ID", "HEAD", "DEPREL"].map((name) => COLUMNS.indexOf(name));
const HEADER = /^<!--\s*#vrt\s+positional-attributes:(.*?)-->/;
/** These are the names that CWB and Korp give to columns of CoNLL-U. */
const COLUMN_OF = new Map(Object.entries({ WORD: "FORM", REF: "ID", DEPHEAD: "HEAD" }));
/** Korp spells out the names of the structures that CWB and Sketch Engine abbreviate. */
const SHORT_NAMES = new Map(Object.entries({ sentence: "s", paragraph: "p" }));

/** A column that the header does not name is called `attribute2` and so on. The first holds the words by default. */
function orderOf(header: readonly string[], width: number): ColumnOrder {
  const names = Array.from({ length: Math.max(width, header.length) }, (_, index) => {
    const name = header[index]?.replace(/[/=|]/g, "") || `attribute${index + 1}`;
    const column = name.toUpperCase();
    return COLUMN_OF.get(column) ?? (COLUMNS.includes(column) ? column : name);
  });
  // A corpus may have both `id` and `ref`, of which `ref` is the one that its heads refer to.
  if (header.includes("ref") && header.includes("id")) names[header.indexOf("id")] = "token_id";
  return new ColumnOrder(names.includes("FORM") ? names : ["FORM", ...names.slice(1)]);
}

const cellsOf = (line: string): string[] => withoutPadding(line).split("\t");

function tagIn(line: string): Tag | undefined {
  const tag = line.includes("<") ? parseTag(line.trim()) : undefined;
  return tag && { ...tag, name: SHORT_NAMES.get(tag.name) ?? tag.name };
}

/** The cells of a token in CoNLL-U. Korp may pad its numbers with zeros, and leave the root's head empty. */
function rowOf(line: string, order: ColumnOrder, nextId: number): string[] {
  const cells = cellsOf(line).map((cell) => formOf(decodeXML(cell)).trim() || "_");
  const row = order.toConllu(cells, nextId);
  if (row[ID] === "_") row[ID] = String(nextId);
  if (row[HEAD] === "_" && row[DEPREL].toLowerCase() === "root") row[HEAD] = "0";
  for (const column of [ID, HEAD]) row[column] = row[column].replace(/^0+(?=\d+$)/, "");
  return row;
}

/** Makes a sentence from the lines of its tokens and of the tags among them. */
function sentenceIn(lines: readonly string[], order: ColumnOrder, { file, line }: SourceLine): Sentence {
  const sentence = sentenceOf([]);
  const { words, multiwordTokens } = sentence;
  /** Of the tags since the last word, `after` has those that close after it, and `before` those that go with the next. */
  let [before, after, multiword]: [string, string, Tag | undefined] = ["", "", undefined];
  let first = 0;
  function keepTags(place: 0 | 1, tags: string): void {
    if (tags !== "") words.at(-1)?.misc.push(miscEntry(TAG_ENTRIES[place], tags));
  }
  for (const [index, text] of lines.entries()) {
    const tag = tagIn(text);
    if (!tag) {
      if (text === "") continue;
      keepTags(1, after);
      addRow(sentence, rowOf(text, order, words.length + 1), { file, line: line + index });
      keepTags(0, before);
      [before, after] = ["", ""];
    } else if (tag.name === "g") {
      const token = multiwordTokens.at(-1)?.last === words.length ? multiwordTokens.at(-1) : words.at(-1);
      if (token && !multiword && !token.misc.includes(NO_SPACE_AFTER)) token.misc.push(NO_SPACE_AFTER);
    } else if (tag.name === "mwt") {
      const [form, misc] = ["form", "misc"].map((key) => multiword?.attributes.get(key));
      if (form && first < words.length)
        multiwordTokens.push({ first, last: words.length, form, feats: {}, misc: misc?.split("|") ?? [] });
      [multiword, first] = [tag.kind === "open" ? tag : undefined, words.length + 1];
    } else if (tag.kind === "close" && before === "" && words.length > 0) after += formatTag(tag);
    else before += formatTag(tag);
  }
  keepTags(1, after + before);
  return sentence;
}

/** A sentence ends at `</s>` or `</sentence>`, or where there are no such tags at a blank line or any other structure. */
export function readVrt(chunks: TextChunks, options: ReadOptions = {}): AsyncIterable<Sentence> {
  const { file = "<input>", onError } = options;
  let [header, order]: [string[], ColumnOrder | undefined] = [[], undefined];
  let [comments, ownComments, lines]: string[][] = [[], [], []];
  let [start, width, isInSentence] = [0, 0, false];
  /** Of `text` and `doc`, the one that was opened first stands for documents. */
  let documentTag: string | undefined;
  const withDocument = createDocumentTracker();

  function finish(): Iterable<Sentence> {
    const [own, source, hasWords] = [lines, { file, line: start }, width > 0];
    const all = [...comments, ...ownComments];
    if (hasWords && width > (order?.names.length ?? 0)) {
      order = orderOf(header, width);
      if (order.further.length > 0) all.unshift(furtherColumnsComment(order.further));
    }
    [lines, ownComments, width, isInSentence] = [[], [], 0, false];
    if (!hasWords) return [];
    comments = [];
    return readOrPassOver([...all, ...own], source, onError, () => [
      withDocument({ ...sentenceIn(own, order as ColumnOrder, source), comments: all, source }),
    ]);
  }

  /** `idKey` opens the comment with the id, and `prefix` the keys of the other attributes. */
  function commentsOf({ attributes }: Tag, idKey: string, prefix: string): string[] {
    const others = [...attributes].filter(([key, value]) => key !== "id" && value !== "");
    const id = attributes.get("id");
    return [...(id ? [`# ${idKey} = ${id}`] : []), ...others.map(([key, value]) => `# ${prefix}${key} = ${value}`)];
  }

  function addStructure(tag: Tag): void {
    if (tag.name === "text" || tag.name === "doc") documentTag ??= tag.name;
    const name = tag.name === documentTag ? "text" : tag.name === "text" ? "subtext" : tag.name;
    if (tag.kind !== "open" || (name !== "text" && name !== "p")) {
      comments.push(STRUCTURE_COMMENT + formatTag({ ...tag, name }));
      return;
    }
    // A new document or paragraph implies the end of the last one, so the end tags before it need no comments.
    if (comments.at(-1) === `${STRUCTURE_COMMENT}</${name}>`)
      while (comments.at(-1)?.startsWith(`${STRUCTURE_COMMENT}</`)) comments.pop();
    const [key, prefix] = name === "p" ? ["newpar", PARAGRAPH_PREFIX] : ["newdoc", "meta::"];
    // Of paragraphs or documents with no sentence, only the last is kept, since CoNLL-U allows no more.
    const earlier = comments.findIndex((comment) => comment.startsWith(`# ${key}`));
    if (earlier >= 0) comments.length = earlier;
    comments.push(...(tag.attributes.get("id") ? [] : [`# ${key}`]), ...commentsOf(tag, `${key} id`, prefix));
  }

  function addLine(text: string, line: number): undefined {
    if (lines.length === 0) start = line;
    if (lines.push(text) <= MAX_GROUP_LINES) return;
    const problem = `the sentence is longer than the limit of ${count(MAX_GROUP_LINES, "line")}.`;
    throw errorAt({ file, line: start }, "SENTENCE_TOO_LONG", `${problem} Put <s> and </s> around each sentence.`);
  }

  function read(text: string, line: number): Iterable<Sentence> | undefined {
    const trimmed = text.trim();
    if (trimmed === "" && !isInSentence) return finish();
    if (trimmed === "" || /^<(?:!--.*--|[!?][a-z].*)>$/i.test(trimmed)) {
      const names = decodeXML(HEADER.exec(trimmed)?.[1] ?? "").match(/\S+/g);
      if (names) [header, order] = [names, undefined];
      return lines.length > 0 ? addLine("", line) : undefined;
    }
    const tag = tagIn(trimmed);
    if (!tag) width = Math.max(width, cellsOf(text).length);
    const isOuter = tag && ["s", "p", "text", "doc"].includes(tag.name);
    if (!tag || tag.name === "g" || (isInSentence && !isOuter)) return addLine(text, line);
    const finished = finish();
    if (tag.name !== "s") addStructure(tag);
    else if (tag.kind === "open") [ownComments, isInSentence] = [commentsOf(tag, "sent_id", ""), true];
    return finished;
  }

  return readLines(chunks, { read, end: finish }, options);
}
