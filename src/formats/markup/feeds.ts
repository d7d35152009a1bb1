// RSS and Atom carry HTML as text, with its own markup escaped.
import { decodeHTMLStrict } from "entities/decode";

/** Whether a document with this root element is a feed. RSS 1.0 has the root `rdf:RDF`. */
export const isFeed = (root: string): boolean => ["rss", "feed", "rdf"].includes(root);

const ESCAPED_TAG = /&lt;(\/?[a-z](?:[^&>]|&(?![lg]t;))*?)(\/?)(?:&gt;|>)/gi;
const ESCAPED_ENTITY = /&amp;(#?\w+;)/g;

function paddedTag(escaped: string, content: string, end: string): string {
  return `<${content.padEnd(escaped.length - end.length - 2)}${end}>`;
}

function paddedEntity(escaped: string, name: string): string {
  const [character, ...more] = decodeHTMLStrict(`&${name}`);
  if (more.length > 0) return escaped;
  return `&#${String(character.codePointAt(0)).padStart(escaped.length - "&#;".length, "0")};`;
}

/** The HTML that the text stands for. Tags are padded with spaces and entities with zeros, so that no offset moves. */
export const unescapedHtml = (text: string): string =>
  text.replace(ESCAPED_TAG, paddedTag).replace(ESCAPED_ENTITY, paddedEntity);
