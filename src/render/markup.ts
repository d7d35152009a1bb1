/** HTML or SVG that is safe to insert as it stands. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

/** `false` and `undefined` insert nothing, so that `condition && markup` works. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template tag that escapes everything put into it, unless that is `Markup` already. */
export function markup(strings: TemplateStringsArray, ...contents: Content[]): Markup {
  let source = strings[0];
  for (let index = 0; index < contents.length; index++) source += sourceOf(contents[index]) + strings[index + 1];
  return new Markup(source);
}

/** An attribute that is `false` is left out. Without content the element closes itself, as only SVG's may. */
export function element(
  name: string,
  attributes: Record<string, string | number | false>,
  ...content: Content[]
): Markup {
  let tag = `<${name}`;
  for (const key in attributes) if (attributes[key] !== false) tag += ` ${key}="${sourceOf(attributes[key])}"`;
  return new Markup(content.length > 0 ? `${tag}>${sourceOf(content)}</${name}>` : `${tag}/>`);
}

const UNSAFE = /[&<>"']/g;

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.reduce<string>((source, part) => source + sourceOf(part), "");
  const text = String(content);
  // A drawing is mostly numbers and plain words, for which a search is far quicker than a replacement.
  if (typeof content === "number" || text.search(UNSAFE) < 0) return text;
  return text.replace(UNSAFE, (character) => `&#${character.charCodeAt(0)};`);
}
