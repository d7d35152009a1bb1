// CoNLL-U Plus, whose first line names its columns.
import { errorAt, quote } from "../document/messages.ts";
import { withIdAndText } from "../document/metadata.ts";
import type { SourceLine } from "../document/sentence.ts";
import { formatConllu } from "./conllu-writer.ts";
import { COLUMNS, ColumnOrder, furtherColumnsIn, isFurtherColumnsComment, takeEntries } from "./further-columns.ts";
import type { Writer } from "./writer.ts";

export const COLUMNS_COMMENT = /^\s*#\s*global\.columns\s*=\s*/;

/** The order that a `# global.columns` line gives, or nothing if it is that of CoNLL-U. */
export function columnOrderOf(comment: string, at: SourceLine): ColumnOrder | undefined {
  const written = comment.replace(COLUMNS_COMMENT, "").match(/\S+/g) ?? [];
  const names = written.map((name) => (COLUMNS.includes(name.toUpperCase()) ? name.toUpperCase() : name));
  const fault = (problem: string): Error => errorAt(at, "CONLLU_HEADER", `global.columns ${problem}`);
  if (!names.includes("FORM")) throw fault("has no FORM. Name the column of words so, with spaces between the names.");
  const unusable = names.find((name, index) => names.indexOf(name) < index || /[=|]/.test(name));
  if (unusable)
    throw fault(`cannot have ${quote(unusable)} there. Give each column a name of its own, without = or |.`);
  return names.join() === COLUMNS.join() ? undefined : new ColumnOrder(names);
}

/** Writes the ten columns of CoNLL-U, and then the further ones that the first sentence lists. */
export function conlluPlusWriter(): Writer {
  let further: string[] | undefined;
  return {
    write(given, ordinal) {
      const sentence = withIdAndText(given, ordinal);
      further ??= furtherColumnsIn(sentence.comments);
      const names = further;
      function withFurtherCells(line: string): string {
        const start = line.lastIndexOf("\t") + 1;
        const { values, rest } = takeEntries(line.slice(start).split("|"), names);
        return line.slice(0, start) + [rest.join("|") || "_", ...values].join("\t");
      }
      const comments = sentence.comments.filter(
        (line) => !COLUMNS_COMMENT.test(line) && !isFurtherColumnsComment(line),
      );
      const lines = formatConllu({ ...sentence, comments }).split("\n");
      const header = ordinal === 1 ? `# global.columns = ${[...COLUMNS, ...names].join(" ")}\n` : "";
      return header + lines.map((line) => (/^\d/.test(line) ? withFurtherCells(line) : line)).join("\n");
    },
  };
}
