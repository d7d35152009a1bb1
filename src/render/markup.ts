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
  return new Markup(strings.map((string, index) => string + sourceOf(contents[index])).join(""));
}

/** An attribute that is `false` is left out. Without content the element closes itself, as only SVG's may. */
export function element(
  name: string,
  attributes: Record<string, string | number | false>,
  ...content: Content[]
): Markup {
  const pairs = Object.entries(attributes).map(([key, value]) => value !== false && markup` ${key}="${value}"`);
  return content.length > 0 ? markup`<${name}${pairs}>${content}</${name}>` : markup`<${name}${pairs}/>`;
}

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
