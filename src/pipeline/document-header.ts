// What a document says of itself: its id, its metadata and its language.
import { languageIn } from "../document/documents.ts";
import { UsageError } from "../document/errors.ts";
import type { DocumentInfo, Sentence } from "../document/sentence.ts";
import type { Layout, TextDocument } from "../document/text-document.ts";
import { withPlainSpaces } from "../document/white-space.ts";
import type { DocumentHeader } from "../text/paragraphs.ts";
import type { Languages } from "./languages.ts";

const oneLine = (text: string): string => withPlainSpaces(text).trim().toWellFormed().normalize("NFC");

/** A value that would not survive as plain text on one line is written as JSON. */
function valueText(value: unknown): string {
  if (typeof value === "string" && value !== "" && value === oneLine(value)) return value;
  const json = JSON.stringify(value) ?? "null";
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json === oneLine(json) ? json : json.replace(/[^ -~]/g, escaped);
}

/** The metadata is posted to the workers, so it is copied as plain data. */
function plainCopy(meta: TextDocument["meta"]): DocumentInfo["meta"] {
  try {
    if (typeof (meta ?? {}) === "object") return JSON.parse(JSON.stringify(meta ?? {}));
  } catch {
    // An object that holds a cycle or a BigInt gets the same message as what is no object.
  }
  throw new UsageError("BAD_OPTION", "A document's `meta` must be an object that can be written as JSON.");
}

export function documentHeader({ id, meta: given }: TextDocument, number: number, layout: Layout): DocumentHeader {
  const meta = plainCopy(given);
  const comments = [
    id === undefined ? "# newdoc" : `# newdoc id = ${valueText(id)}`,
    ...Object.entries(given ?? {}).map(([key, value]) => `# meta::${oneLine(key)} = ${valueText(value)}`),
  ];
  const about = id === undefined && Object.keys(meta).length === 0 ? undefined : { id: id ?? null, meta };
  return { layout, number, comments, about };
}

/** A column or field called `language` states one. A value that is no language, such as "Python", states nothing. */
export function statedLanguageOf({ choice, detector }: Languages, meta: TextDocument["meta"]): string | null {
  const entry = Object.entries(meta ?? {}).find(([key]) => key.trim().toLowerCase() === "language");
  return entry && choice !== "named" ? (detector?.codeOf(entry[1]) ?? null) : null;
}

/** A sentence's own comment comes before its field, and that before what its document states. */
export function languageStatedBy(languages: Languages, { comments, language, document }: Sentence): string | null {
  if (languages.choice === "named") return null;
  return languages.detector?.codeOf(languageIn(comments) ?? language) ?? statedLanguageOf(languages, document?.meta);
}
