// XML of any vocabulary, with TEI, XHTML and feeds understood.
import { checkDepth, Elements, type Role, rolesOf } from "./elements.ts";
import { isFeed, unescapedHtml } from "./feeds.ts";
import { Flow, finishingOnFault } from "./flow.ts";
import { htmlRoleOf, readEmbeddedHtml } from "./html.ts";
import type { ProseReader, ReadingContext, Stretch } from "./prose.ts";
import { type Attributes, localName } from "./selectors.ts";
import { ALTERNATIVES, chooseReading, teiRoleOf, type XmlElement } from "./tei.ts";
import { parseXml, type XmlHandler } from "./xml-parser.ts";

type Vocabulary = "tei" | "html" | "docbook" | "other";

/** Names that mean the same in most vocabularies, such as DocBook and JATS. */
const COMMON_ROLES = rolesOf({
  block: "p para div section sec li listitem item td th cell entry head title h1 h2 h3 h4 h5 h6 s",
  inline: "a b i u em strong span sub sup hi emph emphasis italic bold sc xref",
  name: "code literal monospace",
  aside: "indexterm",
  figure: "programlisting",
  lineBreak: "br",
});

/** An element within one of these is a phrase, even if it comes first. */
const PARAGRAPHS = ["p", "para", "s", "title"];
const HTML_TAG = /<\/(?:p|a|b|i|em|strong|div|span|li|h[1-6]|td)>|<(?:p|br ?\/?|img\s[^<>]*)>/i;

/** An element whose name and namespace tell nothing is in the vocabulary of its parent. */
function vocabularyOf(name: string, namespace: string, outer: Vocabulary | undefined): Vocabulary {
  if (/^tei(?:corpus)?(?:\.2)?$/.test(name) || namespace.includes("tei-c.org")) return "tei";
  // SVG and MathML are read as they are in a web page.
  if (/w3\.org\/.*(?:xhtml|svg|MathML)$/.test(namespace) || (!outer && name === "html")) return "html";
  if (namespace.includes("docbook.org") || (!outer && /^(?:book|chapter|refentry|article)$/.test(name)))
    return "docbook";
  return outer ?? "other";
}

class XmlReader implements XmlHandler {
  readonly elements: Elements;
  readonly #flow: Flow;
  readonly #context: ReadingContext;
  /** The namespace that each prefix was last bound to, by the name of the attribute that binds it. */
  readonly #namespaces = new Map<string, string>();
  readonly #open: { vocabulary: Vocabulary; attributes: Attributes }[] = [];
  /** The open elements of a set of alternatives, which is gathered whole because its best reading may come last. */
  readonly #gathering: XmlElement[] = [];
  #isFeed = false;

  constructor(flow: Flow, context: ReadingContext) {
    this.elements = new Elements(flow, context, true);
    this.#flow = flow;
    this.#context = context;
  }

  open(written: string, attributes: Attributes): void {
    const name = localName(written);
    for (const key in attributes) if (key.startsWith("xmlns")) this.#namespaces.set(key, attributes[key]);
    const namespace = written.includes(":") ? this.#namespaces.get(`xmlns:${written.split(":")[0]}`) : attributes.xmlns;
    const vocabulary = vocabularyOf(name, namespace ?? "", this.#open.at(-1)?.vocabulary);
    if (this.#open.length === 0) this.#isFeed = isFeed(name);
    checkDepth(this.#open.push({ vocabulary, attributes }), name, this.#context.file);
    if (this.#gathering.length > 0 || (vocabulary === "tei" && ALTERNATIVES.includes(name))) {
      const element: XmlElement = { name, attributes, children: [] };
      this.#gathering.at(-1)?.children.push(element);
      this.#gathering.push(element);
    } else this.#enter(name, attributes, vocabulary);
  }

  close(): void {
    const closed = this.#open.pop();
    const gathered = this.#gathering.pop();
    if (!gathered) this.#leave(closed?.vocabulary === "tei" ? closed.attributes : {});
    else if (this.#gathering.length === 0) this.#readGathered(gathered, new Map());
  }

  text(stretch: Stretch): void {
    const parent = this.#gathering.at(-1);
    if (!parent) this.#read(stretch);
    else if (!ALTERNATIVES.includes(parent.name) || stretch.text.trim() !== "") parent.children.push(stretch);
  }

  /** A CDATA section may hold HTML, and a feed may also hold HTML whose markup is escaped. */
  takesRaw(raw: string, start: number, isCdata: boolean): boolean {
    const html = this.#isFeed && !isCdata ? unescapedHtml(raw) : raw;
    const isHtml = isCdata ? HTML_TAG.test(raw) || (this.#isFeed && /&#?\w+;/.test(raw)) : html !== raw;
    if (!isHtml || this.#gathering.length > 0) return false;
    if (this.elements.admits(raw)) readEmbeddedHtml(this.#flow, this.#context, html, start);
    return true;
  }

  #roleOf(name: string, attributes: Attributes, vocabulary: Vocabulary): Role {
    const { elements } = this;
    if (vocabulary === "html") return htmlRoleOf(name, attributes, elements.parent);
    if (vocabulary === "tei") return teiRoleOf(name, attributes, elements, this.#flow.isInBrokenWord);
    if (vocabulary === "docbook" && name === "screen") return "figure";
    return COMMON_ROLES.get(name) ?? (PARAGRAPHS.includes(elements.parent) ? "inline" : "unknown");
  }

  #enter(name: string, attributes: Attributes, vocabulary: Vocabulary, role?: Role): void {
    this.elements.open(name, attributes, role ?? this.#roleOf(name, attributes, vocabulary));
    if (vocabulary === "tei") this.#glueIfJoined(attributes, "left");
  }

  #leave(attributes: Attributes): void {
    this.#glueIfJoined(attributes, "right");
    this.elements.close();
  }

  /** In TEI, `join` names the side on which a word touches its neighbour, and `part` marks the pieces of one word. */
  #glueIfJoined({ join, part }: Attributes, side: "left" | "right"): void {
    if (!this.elements.isReading) return;
    if (join === side || join === "both") this.#flow.glue();
    if (side === "left" && this.elements.parent === "w" && (part === "M" || part === "F")) this.#flow.wordBreak();
  }

  #read({ text, start, end }: Stretch): void {
    if (this.elements.admits(text)) this.#flow.add(text, start, end);
  }

  /** `isChosen` has the verdict on each reading of the alternatives around this element. */
  #readGathered(element: XmlElement, isChosen: Map<XmlElement, boolean>): void {
    // A chosen reading keeps its own role, except that `rdg` is otherwise passed over.
    let role: Role | undefined = isChosen.get(element) === false ? "aside" : undefined;
    if (isChosen.get(element) && element.name === "rdg") role = "inline";
    this.#enter(element.name, element.attributes, "tei", role);
    for (const [reading, verdict] of chooseReading(element, this.elements.isSkipped)) isChosen.set(reading, verdict);
    for (const child of element.children) {
      if ("name" in child) this.#readGathered(child, isChosen);
      else this.#read(child);
    }
    this.#leave(element.attributes);
  }
}

export const xml: ProseReader = (sink, context) => {
  const flow = new Flow(sink);
  const reader = new XmlReader(flow, context);
  const parser = parseXml(reader, context.file);
  return finishingOnFault(() => flow.endBlock(), {
    push: parser.push,
    end() {
      parser.end();
      reader.elements.end();
    },
    whyEmpty: () => reader.elements.whyEmpty(),
  });
};
