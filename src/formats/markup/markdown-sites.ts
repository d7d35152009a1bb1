// What static site generators add to Markdown. It becomes spaces before parsing, so that no offset moves.

const FRONT_MATTER = /^\s*?(---|\+\+\+)[ \t]*\n((?:[^\n]*\n)*?)(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
/** A key of YAML with its colon. A key with spaces is short, unlike a sentence that holds a colon. */
const YAML_KEY = /^(?:"[^"\n]*"|'[^'\n]*'|[^\s:#*>[-][^\s:]*(?: [^\s:]+){0,2}) *:(?:\s|$)/;
/** A line of YAML that is blank, a comment, an item of a list or the rest of a value. */
const YAML_OTHER = /^(?:$|[\s#\]}]|-(?:\s|$))/;

/** The fence of a container such as `::: tip`, and attributes such as `{#id}` and `{: .note }`. */
const GENERATOR_MARK = /^[ \t]*:{3,}.*|(?<=\s)\{[#.][^{}\n]{1,200}\}(?= *$)|\{: ?(?:[#.]|\w+=)[^{}\n]{1,200}\}(?!`)/gm;
/** A tag of Jekyll or a shortcode of Hugo on a line of its own, which may hold an address. */
const TEMPLATE_LINE = /^ {0,3}(?:\{%[^{}\n]*%\}|\{\{[<%][^{}\n]*[>%]\}\})[ \t]*$/gm;
/** MkDocs indents the prose of an admonition or a tab, which a list item with an empty heading keeps from being code. */
const ADMONITION = /^( *)(?:(?:!!!|\?\?\?\+?) \w[\w -]*(?:".*")?|===\+? ".*") *$/gm;
/** The target of a link that a template of Jekyll or Hugo fills in. Its spaces would keep CommonMark from seeing a link. */
const TEMPLATE_TARGET = /\{[{%](?<=\]\([^\s()]{0,200}..)[^\n{}]{0,200}[%}]\}/g;

export const blanked = (text: string): string => text.replace(/[^\n]/g, " ");

/** Two rules may also enclose prose, so what lies between them is front matter only if it has the shape of settings. */
function isSettings(fence: string, content: string): boolean {
  if (fence === "+++") return content.trim() === "" || /^\s?[^\s=]+ *=/m.test(content);
  const lines = content.split("\n");
  const keys = lines.filter((line) => YAML_KEY.test(line));
  const others = lines.filter((line) => !YAML_KEY.test(line) && !YAML_OTHER.test(line));
  // Settings that are typed by hand begin on the first line with a key in lower case, and may have a faulty line.
  if (/^[a-z][\w-]*:/.test(lines[0]) && (keys.length > others.length || !/\n\s*\n./.test(content))) return true;
  // A capital, after a heading or a blank line, begins a sentence such as "Note: it rains."
  const opensAsProse = /^(?:#.*\n)*\s*\n\p{Lu}|^#+ .*\n\p{Lu}/u.test(content);
  return keys.length > 0 && others.length === 0 && !opensAsProse;
}

export function withoutSiteSyntax(source: string): string {
  return source
    .replace(FRONT_MATTER, (whole, fence: string, content: string) =>
      isSettings(fence, content) ? blanked(whole) : whole,
    )
    .replace(/^\ufeff/gm, "\n")
    .replace(GENERATOR_MARK, blanked)
    .replace(TEMPLATE_LINE, blanked)
    .replace(ADMONITION, (line, indent: string) => `${indent}-   #`.padEnd(line.length))
    .replace(TEMPLATE_TARGET, (template) => template.replaceAll(" ", "_"));
}
