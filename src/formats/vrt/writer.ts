// Writes sentences as VRT, with the tags that their comments and MISC stand for.
import { sentenceId } from "../../document/comments.ts";
import { NO_SPACE_AFTER, withIdAndText } from "../../document/metadata.ts";
import type { Sentence, Word } from "../../document/sentence.ts";
import { checkForms, miscWithConfidence } from "../conllu-writer.ts";
import { formatFeats } from "../feats.ts";
import { furtherColumnsIn, takeEntries } from "../further-columns.ts";
import type { Writer } from "../writer.ts";
import {
  addAttribute,
  escaped,
  formatTag,
  PARAGRAPH_PREFIX,
  parseTag,
  STRUCTURE_COMMENT,
  TAG_ENTRIES,
  type Tag,
} from "./tags.ts";

const ATTRIBUTES = ["word", "lemma", "upos", "xpos", "feats", "id", "head", "deprel", "deps", "misc"];
const GLUE = "<g/>";
/** The key of a document's field may hold `=` itself, so there only a sign between spaces ends it. */
const KEY_AND_VALUE = /^#\s*(meta::.*?\S(?= = )|[^=]*[^=\s])\s*=\s*(.*)$/;
const OPENING = /^#\s*new(doc|par)(?:\s+id\s*=\s*(.*)|\s*)$/;

const opening = (name: string, id?: string): Tag => ({
  name,
  kind: "open",
  attributes: new Map(id ? [["id", id]] : []),
});

/** The tags that a sentence's comments stand for, of which the last is its own. */
function tagsAbove(sentence: Sentence): Tag[] {
  const tags: Tag[] = [];
  const own = opening("s", sentenceId(sentence) ?? undefined);
  for (const comment of sentence.comments) {
    const [, level, id] = OPENING.exec(comment) ?? [];
    const [, key, value] = KEY_AND_VALUE.exec(comment) ?? [];
    const kept = comment.startsWith(STRUCTURE_COMMENT) && parseTag(comment.slice(STRUCTURE_COMMENT.length));
    if (level || kept) tags.push(kept || opening(level === "doc" ? "text" : "p", id));
    else if (key !== undefined && !["sent_id", "text", "further_columns", "global.columns"].includes(key)) {
      const prefix = ["meta::", PARAGRAPH_PREFIX].find((known) => key.startsWith(known)) ?? "";
      const outer = prefix && tags.findLast(({ name }) => name === (prefix === "meta::" ? "text" : "p"));
      addAttribute(outer || own, key.slice(prefix.length), value);
    }
  }
  return [...tags, own];
}

function tagLinesIn(entry: string): string[] {
  const tags = (entry.match(/<[^<>]+>/g) ?? []).flatMap((written) => parseTag(written) ?? []);
  return tags.map(formatTag);
}

/** `names` are the entries of MISC that hold the word's tags, and then those that are further columns. */
function linesOf(word: Word, names: readonly string[]): string[] {
  const { values, rest } = takeEntries(miscWithConfidence(word), names);
  const [before, after] = values.splice(0, TAG_ENTRIES.length);
  const { form, lemma, upos, xpos, feats, id, head, deprel, deps } = word;
  const misc = rest.filter((entry) => entry !== NO_SPACE_AFTER).join("|");
  const morphology = `${lemma ?? "_"}\t${upos ?? "_"}\t${xpos ?? "_"}\t${formatFeats(feats)}`;
  let row = `${form}\t${morphology}\t${id}\t${head ?? "_"}\t${deprel ?? "_"}\t${deps ?? "_"}\t${misc || "_"}`;
  for (const value of values) row += `\t${value}`;
  return before === "_" && after === "_" ? [escaped(row)] : [...tagLinesIn(before), escaped(row), ...tagLinesIn(after)];
}

function tokenLines({ words, multiwordTokens }: Sentence, further: readonly string[]): string[] {
  const names = [...TAG_ENTRIES, ...further];
  return words.flatMap((word) => {
    const lines = linesOf(word, names);
    const token = multiwordTokens.find(({ first, last }) => first <= word.id && word.id <= last);
    if (!token) return word.misc.includes(NO_SPACE_AFTER) ? [...lines, GLUE] : lines;
    if (word.id === token.first) {
      const tag = opening("mwt");
      const misc = token.misc.filter((entry) => entry !== NO_SPACE_AFTER).join("|");
      tag.attributes.set("form", token.form);
      if (misc !== "") tag.attributes.set("misc", misc);
      lines.unshift(formatTag(tag));
    }
    if (word.id === token.last) return [...lines, "</mwt>", ...(token.misc.includes(NO_SPACE_AFTER) ? [GLUE] : [])];
    const spelling = words.slice(token.first - 1, token.last).map(({ form }) => form);
    return spelling.join("") === token.form ? [...lines, GLUE] : lines;
  });
}

/** Every sentence is in a `text`, and every structure that is opened is closed. */
export function vrtWriter(): Writer {
  const open: string[] = [];
  let further: string[] | undefined;
  const closingFrom = (depth: number): string[] =>
    depth < 0
      ? []
      : open
          .splice(depth)
          .map((name) => `</${name}>`)
          .reverse();

  function linesFor(tag: Tag): string[] {
    const { name, kind } = tag;
    if (kind === "empty") return [formatTag(tag)];
    const lines = kind === "close" || name === "text" || name === "p" ? closingFrom(open.lastIndexOf(name)) : [];
    if (kind === "close") return lines;
    if ((name === "s" || name === "p") && !open.includes("text")) lines.push(...linesFor(opening("text")));
    open.push(name);
    return [...lines, formatTag(tag)];
  }

  return {
    write(given, ordinal) {
      checkForms(given);
      const sentence = withIdAndText(given, ordinal);
      further ??= furtherColumnsIn(sentence.comments);
      const lines = [
        ...(ordinal === 1
          ? [`<!-- #vrt positional-attributes: ${escaped([...ATTRIBUTES, ...further].join(" "))} -->`]
          : []),
        ...tagsAbove(sentence).flatMap(linesFor),
        ...tokenLines(sentence, further),
        ...closingFrom(open.length - 1),
      ];
      return `${lines.join("\n")}\n`;
    },
    end: () => closingFrom(0).map((line) => `${line}\n`),
  };
}
