// What nested elements do to the flow of text, alike in HTML and XML.
import { RootwardError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import type { Flow } from "./flow.ts";
import type { ReadingContext } from "./prose.ts";
import { type Attributes, anyOf, type Selector } from "./selectors.ts";

/** What an element does to the text in and around it. */
export type Role =
  /** The element's text is part of the sentence around it. */
  | "inline"
  /** The element is inline, but is parted by a space from another `word` that touches it. */
  | "word"
  /** The element is a paragraph of its own. */
  | "block"
  /** The element's text is one token. */
  | "name"
  /** The element is passed over, and the sentence around it goes on. */
  | "aside"
  /** The element is passed over, and ends the paragraph before it. */
  | "figure"
  /** The element has a space on both sides. */
  | "space"
  /** The element is a space, and two in a row end a paragraph. */
  | "lineBreak"
  /** The element stands inside a word, at the end of a line or page. */
  | "wordBreak"
  /** The element is a `word` if text stands before it in its parent. Otherwise it begins a paragraph, as a record's field does. */
  | "unknown";

/** Says what an element does, from its name, its attributes and the name of its parent. */
export type RoleFinder = (name: string, attributes: Attributes, parent: string) => Role;

/** Makes a table from the names of each role's elements, which are parted by white space. */
export function rolesOf(names: Partial<Record<Role, string>>): ReadonlyMap<string, Role> {
  return new Map(Object.entries(names).flatMap(([role, own]) => own.split(/\s+/).map((name) => [name, role as Role])));
}

const MAX_DEPTH = 2000;
const MAX_LISTED_NAMES = 30;

/** Refuses an element that has too many ancestors, since the time that a tag takes grows with their number. */
export function checkDepth(depth: number, name: string, file: string): void {
  if (depth <= MAX_DEPTH) return;
  const problem = `${file} nests <${name}> inside more elements than the limit of ${count(MAX_DEPTH, "level")}.`;
  throw new RootwardError("MARKUP_TOO_DEEP", `${problem} Check that its elements are closed.`);
}

interface OpenElement {
  name: string;
  role: Role;
  /** An element that is `unselected` may still hold one that is read. */
  state: "read" | "unselected" | "skipped";
  /** Whether text has begun in this element, or in the sentence that it is part of. */
  hasText: boolean;
  /** Why the element is skipped, as a sentence for a user who got no words. */
  reason?: string;
}

function reasonToPassOver(name: string): string {
  if (["script", "noscript", "style", "template"].includes(name))
    return "The page has scripts or styles but no text. If a script writes its text, save the page from a browser once it has loaded.";
  return `The text is inside <${name}>, which is hidden or is not prose. To read it, name ${name} in \`elements\`.`;
}

/** Follows the open elements of a document, tells the flow where they part the text, and says which text is read. */
export class Elements {
  readonly isSkipped: Selector;
  readonly #isSelected: Selector;
  readonly #flow: Flow;
  readonly #context: ReadingContext;
  readonly #open: OpenElement[];
  /** The names that a message offers if `elements` matches nothing. It is null once an element has matched. */
  #candidates: Set<string> | null = new Set();
  /** The role of the `word` or `unknown` element that has closed since the last text. */
  #justClosed: Role | undefined;
  /** The longest text that was passed over is the likeliest to be the one that the user expected. */
  #longestSkipped = { length: 0, reason: "" };

  constructor(flow: Flow, context: ReadingContext, isXml = false) {
    const { elements = [], skipElements = [] } = context;
    this.#flow = flow;
    this.#context = context;
    this.#isSelected = anyOf(elements, "elements", isXml);
    this.isSkipped = anyOf(skipElements, "skipElements", isXml);
    this.#open = [{ name: "", role: "block", state: elements.length > 0 ? "unselected" : "read", hasText: false }];
  }

  get #innermost(): OpenElement {
    return this.#open[this.#open.length - 1];
  }

  get parent(): string {
    return this.#innermost.name;
  }

  get isReading(): boolean {
    return this.#innermost.state === "read";
  }

  isInside(name: string): boolean {
    return this.#open.some((element) => element.name === name);
  }

  /** `usual` is the element's role unless an option names the element. */
  open(name: string, attributes: Attributes, usual: Role): void {
    checkDepth(this.#open.length, name, this.#context.file);
    const outer = this.#innermost;
    if (outer.state === "skipped") {
      this.#open.push({ ...outer, name, role: "inline" });
      return;
    }
    if (this.#candidates && this.#candidates.size < MAX_LISTED_NAMES) this.#candidates.add(name);
    const element: OpenElement = { name, role: usual, state: outer.state, hasText: false };
    if (usual === "unknown" && outer.hasText) element.role = "word";
    const isPassedOver = usual === "aside" || usual === "figure";
    if (this.isSkipped(name, attributes)) {
      element.role = usual === "block" || usual === "figure" ? "figure" : "aside";
      element.state = "skipped";
      element.reason = `The text is inside <${name}>, which \`skipElements\` matches. Skip fewer elements.`;
    } else if (this.#isSelected(name, attributes)) {
      if (outer.state === "unselected" || isPassedOver) element.role = "block";
      element.state = "read";
      this.#candidates = null;
    } else if (isPassedOver) {
      element.state = "skipped";
      element.reason = reasonToPassOver(name);
    }
    const { role } = element;
    element.hasText = (role === "inline" || role === "word") && outer.hasText;
    this.#open.push(element);

    const beginsBlock = role === "block" || role === "figure" || role === "unknown";
    if (beginsBlock || (this.#justClosed === "unknown" && role !== "aside")) this.#flow.endBlock();
    if (role === "name") this.#flow.openName();
    else if (role === "word" && this.#justClosed === "word") this.#flow.space();
    else if (role === "space" || role === "lineBreak" || role === "wordBreak") this.#flow[role]();
  }

  /** Says that a `word` which opens now is the rest of the one before. */
  continueWord(): void {
    this.#justClosed = undefined;
  }

  close(): void {
    const { role } = this.#open.pop() as OpenElement;
    if (role === "block") this.#flow.endBlock();
    else if (role === "name") this.#flow.closeName();
    else if (role === "space") this.#flow.space();
    else if (role === "word" || role === "unknown") this.#justClosed = role;
  }

  /** Takes note of text in the innermost element, and says whether it is to be read. */
  admits(text: string): boolean {
    const element = this.#innermost;
    const isBlank = !/\S/.test(text);
    if (element.reason && !isBlank) {
      // A script is the cause only if nothing else was passed over, however long it is.
      const length = element.name === "script" || element.name === "style" ? 1 : text.length + 1;
      if (length > this.#longestSkipped.length) this.#longestSkipped = { length, reason: element.reason };
    }
    if (element.state !== "read") return false;
    if (!isBlank) {
      element.hasText = true;
      this.#justClosed = undefined;
    }
    return true;
  }

  end(): void {
    this.#flow.endBlock();
    const { file, elements = [] } = this.#context;
    if (elements.length === 0 || !this.#candidates) return;
    const problem = `${file} has no element that matches ${elements.join(" or ")}.`;
    const others = [...this.#candidates].join(", ") || "none";
    throw new RootwardError("NO_SUCH_ELEMENT", `${problem} Those that \`elements\` can name include: ${others}.`);
  }

  whyEmpty(): string {
    if (this.#context.elements?.length) return "The elements that `elements` matches hold no prose. Name others.";
    const noText = "No element holds any text, and attributes are not read. Check that this is the right file.";
    return this.#longestSkipped.reason || noText;
  }
}
