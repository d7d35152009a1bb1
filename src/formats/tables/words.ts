// Sentences as a table with a word a row.
import { commentValue, sentenceId } from "../../document/comments.ts";
import { withIdAndText } from "../../document/metadata.ts";
import { entityTagOf } from "../../trees/entities.ts";
import { miscWithConfidence } from "../conllu-writer.ts";
import { formatFeats } from "../feats.ts";
import { COLUMNS } from "../further-columns.ts";
import type { Writer, WriterOptions } from "../writer.ts";
import { formatRows, type Row, type TableFormat } from "./rows.ts";

const HEADER: Row = ["document", "sent_id", ...COLUMNS.map((name) => name.toLowerCase()), "source_file"];
const NEW_DOCUMENT = /^#\s*newdoc\b(?:\s+id\s*=)?\s*/;
const SOURCE_FILE = /^#\s*meta::source_file\s*=\s*/;

/** A cell without a value is empty. Multiword tokens and empty nodes have no rows. */
export function wordTableWriter(format: TableFormat, { entities }: WriterOptions): Writer {
  let [document, file] = ["", ""];
  return {
    start: formatRows([entities ? [...HEADER, "ner"] : HEADER], format),
    write(sentence, ordinal) {
      const opened = commentValue(sentence.comments, NEW_DOCUMENT);
      if (opened !== null) [document, file] = [opened, commentValue(sentence.comments, SOURCE_FILE) ?? ""];
      const place = [document, sentenceId(withIdAndText(sentence, ordinal))];
      const rows = sentence.words.map((word): Row => {
        const { id, form, lemma, upos, xpos, head, deprel, deps } = word;
        const feats = formatFeats(word.feats).replace(/^_$/, "");
        const misc = miscWithConfidence(word).join("|");
        const row = [...place, id, form, lemma, upos, xpos, feats, head, deprel, deps, misc, file];
        return entities ? [...row, entityTagOf(word)] : row;
      });
      return formatRows(rows, format);
    },
  };
}
