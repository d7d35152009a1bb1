// The spans within the text of one block of Markdown, each with its place in that text.
import type MarkdownIt from "markdown-it";
import type { InlineState, Token } from "markdown-it";
import { createMarkdownIt, type Labels } from "./markdown-blocks.ts";

export interface Spans {
  tokens: Token[];
  /** The offset of each token. A token that has none begins where the one before it ends. */
  starts: (number | undefined)[];
}

type State = InlineState<Labels & Spans>;

const TILDE = 0x7e;
const FOOTNOTE_MARK = /\[\^([^\s[\]]+)\]/y;
/** The first expression matches the text before a mark, and the second the rest of the address from that mark on. */
const BARE_ADDRESSES = [
  // As on GitHub, the punctuation at the end of a web address is no part of it.
  [/(?:\bhttps?:\/\/|\bwww\.)\S*$/i, /[^\s<[\]]{0,2000}[^\s<[\]?!.,:;*_~)'"]/y],
  [/[\w.+-]$/, /[\w.+-]{1,64}@(?=[\w-]+\.\w)/y],
];
const MAX_ADDRESS_START = 300;

/** This rule matches nothing. It is tried first wherever a token may begin. An image's text has tokens of its own. */
function noteStart({ env, tokens, pending, pos }: State, isTrial: boolean): boolean {
  if (!isTrial && pending === "" && tokens === env.tokens) env.starts[tokens.length] = pos;
  return false;
}

/** Within a bare address, such as that of a file called `__init__.py`, marks stand for themselves. */
function restOfAddress(state: State, isTrial: boolean): boolean {
  const { src, pos, pending } = state;
  if (isTrial || !"*_~&\\".includes(src[pos])) return false;
  const before = src.slice(pos - Math.min(pending.length, MAX_ADDRESS_START), pos);
  for (const [start, rest] of BARE_ADDRESSES) {
    rest.lastIndex = pos;
    if (!start.test(before) || !rest.test(src)) continue;
    state.pos = Math.min(rest.lastIndex, state.posMax);
    state.pending += src.slice(pos, state.pos);
    return true;
  }
  return false;
}

/** GitHub strikes out text between single tildes too, where markdown-it asks for two. */
function singleTilde(state: State, isTrial: boolean): boolean {
  if (isTrial || state.src[state.pos] !== "~") return false;
  const { can_open: open, can_close: close } = state.scanDelims(state.pos++, true);
  state.push("text", "", 0).content = "~";
  state.delimiters.push({ marker: TILDE, length: 0, token: state.tokens.length - 1, end: -1, open, close });
  return true;
}

/** A numbered footnote counts even if the document does not define it, as in one chapter of a book. */
function footnoteMark(state: State, isTrial: boolean): boolean {
  FOOTNOTE_MARK.lastIndex = state.pos;
  const label = isTrial ? undefined : FOOTNOTE_MARK.exec(state.src)?.[1];
  if (label === undefined || !(/^\d+$/.test(label) || state.env.footnotes.has(label.toLowerCase()))) return false;
  state.push("footnote", "", 0);
  state.pos = FOOTNOTE_MARK.lastIndex;
  return true;
}

function createSpanParser(): MarkdownIt<State["env"]> {
  // Joining neighbouring texts would renumber the tokens.
  const md = createMarkdownIt<State["env"]>().disable("fragments_join");
  md.inline.ruler.before("text", "start", noteStart);
  md.inline.ruler.before("escape", "address", restOfAddress);
  md.inline.ruler.before("emphasis", "tilde", singleTilde);
  md.inline.ruler.before("image", "footnote", footnoteMark);
  return md;
}

let parser: MarkdownIt<State["env"]>;

export function spansOf(text: string, { references, footnotes }: Labels): Spans {
  parser ??= createSpanParser();
  const spans: State["env"] = { references, footnotes, tokens: [], starts: [] };
  parser.inline.parse(text, parser, spans, spans.tokens);
  return spans;
}
