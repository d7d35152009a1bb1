// The ways to show a search.

import { SENT_ID_COMMENT, sentenceId } from "../../document/comments.ts";
import { describesDocument, statesLanguage } from "../../document/documents.ts";
import { UsageError } from "../../document/errors.ts";
import { textOfTokens } from "../../document/metadata.ts";
import type { Sentence } from "../../document/sentence.ts";
import { detached } from "../../document/strings.ts";
import { formatConllu } from "../../formats/conllu.ts";
import { formatRows, type Row, type TableFormat } from "../../formats/tables/rows.ts";
import type { Pattern } from "../../trees/patterns/pattern.ts";
import { type Marks, shown } from "../trees/layout.ts";
import { drawInTerminal } from "../trees/terminal.ts";
import { concordance } from "./concordance.ts";
import { frequencies } from "./counts.ts";
import { fieldNamed, metadataOf, PLACES } from "./fields.ts";
import type { MatchFormat } from "./formats.ts";
import { matchPage } from "./page.ts";
import type { Hit, MatchReport } from "./report.ts";

export interface MatchReportOptions {
  /** This is the pattern as it was typed. */
  pattern: string;
  format: MatchFormat;
  countBy?: readonly string[];
  within?: readonly string[];
  color: boolean;
  columns?: number;
}

const textOf = (sentence: Sentence): string => sentence.text ?? textOfTokens(sentence);

function marksOf({ match }: Hit): Marks {
  const names = Object.keys(match.words);
  return new Map(match.matched.map((word) => [word.id, names.filter((name) => match.words[name] === word).join(" ")]));
}

const lines = (describe: (hit: Hit) => string): MatchReport<string> => ({ describe, write: (items) => items.join("") });

function jsonOf({ file, sentence, match }: Hit): string {
  const place = { file, sentence: sentenceId(sentence), document: sentence.document, language: sentence.language };
  return `${JSON.stringify({ ...place, text: textOf(sentence), ...match, matched: match.matched.map(({ id }) => id) })}\n`;
}

type TableItem = { cells: Row; meta: Record<string, string> };

/** The header goes out first, so only the metadata of the first match's document get a column each. */
function table(pattern: Pattern, format: TableFormat): MatchReport<TableItem> {
  const words = pattern.wordNames.flatMap((name) => [name, `${name}.lemma`]);
  const names = [...(words.length > 0 ? words : ["form", "lemma"]), ...pattern.relationNames];
  const fields = [...Object.values(PLACES), ...names.map((name) => fieldNamed(name, pattern))];
  let keys: string[] | undefined;
  function header(meta: Record<string, string>): string {
    if (keys) return "";
    keys = Object.keys(meta);
    return formatRows(
      [[...Object.keys(PLACES), ...names, "text", ...keys.map((key) => `meta.${key}`), "meta"]],
      format,
    );
  }
  function rowOf({ cells, meta }: TableItem): Row {
    const others = Object.entries(meta).filter(([key]) => !keys?.includes(key));
    const rest = others.length > 0 ? JSON.stringify(Object.fromEntries(others)) : "";
    return [...cells, ...(keys ?? []).map((key) => meta[key]), rest];
  }
  return {
    describe: (hit) => ({ cells: [...fields.map((field) => field(hit)), textOf(hit.sentence)], meta: metadataOf(hit) }),
    write(items) {
      if (items.length === 0) return "";
      return header(items[0].meta) + formatRows(items.map(rowOf), format);
    },
    end: () => header({}),
  };
}

interface Excerpt {
  file: string;
  id: string | null;
  /** The comment lines that describe its document, and the one that states its language. Either may be empty. */
  document: string;
  language: string;
  conllu: string;
}

const asLines = (comments: readonly string[]): string => comments.map((comment) => `${comment}\n`).join("");

const MAX_REMEMBERED_IDS = 1_000_000;

/** Writes each sentence once, with its document and language. An id that an earlier file used gets a number. */
function excerpts(): MatchReport<Excerpt> {
  const described = new WeakMap<Sentence, Excerpt>();
  const fileOfId = new Map<string, string>();
  let previous: Excerpt | undefined;
  let repeats = 0;

  function withUniqueId({ file, id, conllu }: Excerpt): string {
    if (id === null) return conllu;
    if (!fileOfId.has(id) && fileOfId.size < MAX_REMEMBERED_IDS) fileOfId.set(detached(id), file);
    if ((fileOfId.get(id) ?? file) === file) return conllu;
    return conllu.replace(RegExp(`${SENT_ID_COMMENT.source}.*`, "m"), (line) => `${line}-${++repeats}`);
  }

  function textOfExcerpt(excerpt: Excerpt): string {
    if (excerpt === previous) return "";
    const { file, document, language } = excerpt;
    // Only a new document can end a language that has been stated.
    const goesOn = file === previous?.file && document === previous.document && (language || !previous.language);
    const start = document || (previous?.document || previous?.language ? "# newdoc\n" : "");
    const opening = !goesOn ? start + language : language === previous?.language ? "" : language;
    previous = excerpt;
    return opening + withUniqueId(excerpt);
  }

  return {
    describe({ sentence, file, standing }) {
      const comments = sentence.comments.filter(
        (line) => !describesDocument(line) && !statesLanguage(line) && !line.startsWith("# newpar"),
      );
      const excerpt = described.get(sentence) ?? {
        file,
        id: sentenceId(sentence),
        document: asLines(standing.filter(describesDocument)),
        language: asLines(standing.filter(statesLanguage)),
        conllu: formatConllu({ ...sentence, comments }),
      };
      described.set(sentence, excerpt);
      return excerpt;
    },
    write: (items) => items.map(textOfExcerpt).join(""),
  };
}

export function reportOf(pattern: Pattern, options: MatchReportOptions): MatchReport {
  const { format, countBy = [], within = [], color, columns } = options;
  if (countBy.length > 0 || within.length > 0) {
    if (format !== "tree" && format !== "html" && format !== "conllu")
      return frequencies(countBy, within, pattern, format);
    throw new UsageError("BAD_OPTION", `Counts cannot be written as ${format}. Use \`to\` kwic, csv, tsv or jsonl.`);
  }
  const heading = ({ file, sentence }: Hit): string => shown(`${file} ${sentenceId(sentence) ?? ""}`.trim());
  const reports: Record<MatchFormat, () => MatchReport> = {
    kwic: () => concordance(color, columns),
    tree: () => lines((hit) => `${heading(hit)}\n${drawInTerminal(hit.sentence, color, marksOf(hit))}`),
    html: () => matchPage(options.pattern, marksOf),
    conllu: excerpts,
    jsonl: () => lines(jsonOf),
    csv: () => table(pattern, "csv"),
    tsv: () => table(pattern, "tsv"),
  };
  return reports[format]();
}
