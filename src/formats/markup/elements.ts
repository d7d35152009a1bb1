// What nested elements do to the flow of text, alike in HTML and XML.
import { RootwardError } from "../../document/errors.ts";
import { count } from "../../document/messages.ts";
import type { Flow } from "./flow.ts";
import type { ReadingContext } from "./prose.ts";

/**
 * An `aside` is passed over within a sentence, and a `figure` between two blocks. A `space` parts words, and `glue`
 * joins them. Two elements that are each a `word` are parted even if nothing stands between them. An `unknown` element
 * begins a block, unless text stands directly before it in its parent.
 */
export type Role =
  "inline" | "word" | "block" | "name" | "aside" | "figure" | "space" | "lineBreak" | "glue" | "unknown";

/** Says what an element does, from its name, its attributes and the name of its parent. */
export type RoleFinder = (name: string, attributes: Readonly<Record<string, string>>, parent: string) => Role;

/** Makes a table from the names of each role's elements, which are parted by white space. */
export function rolesOf(names: Partial<Record<Role, string>>): ReadonlyMap<string, Role> {
  return new Map(Object.entries(names).flatMap(([role, own]) => own.split(/\s+/).map((name) => [name, role as Role])));
}

const MAX_DEPTH = 2000;
const MAX_LISTED_NAMES = 30;

interface Open {
  name: string;
  role: Role;
  /** An element that is `unselected` may still hold one that is read. */
  state: "read" | "unselected" | "skipped";
  /** Text has begun here, or in the sentence that this element is part of. */
  hasText: boolean;
}

/** Names are compared without their case or prefix. */
export const localName = (name: string): string => name.slice(name.indexOf(":") + 1).toLowerCase();

export class Elements {
  readonly #flow: Flow;
  readonly #file: string;
  readonly #selected: readonly string[];
  readonly #skipped: readonly string[];
  readonly #open: Open[];
  /** The names that could have been selected, until one is. */
  #candidates: Set<string> | null = new Set();
  /** A `word` has just closed. */
  #followsWord = false;

  constructor(flow: Flow, { file, elements = [], skipElements = [] }: ReadingContext) {
    this.#flow = flow;
    this.#file = file;
    this.#selected = elements.map(localName);
    this.#skipped = skipElements.map(localName);
    this.#open = [{ name: "", role: "block", state: elements.length > 0 ? "unselected" : "read", hasText: false }];
  }

  get #innermost(): Open {
    return this.#open[this.#open.length - 1];
  }

  get parent(): string {
    return this.#innermost.name;
  }

  get isReading(): boolean {
    return this.#innermost.state === "read";
  }

  open(name: string, usual: Role): void {
    if (this.#open.length > MAX_DEPTH) {
      const problem = `${this.#file} nests <${name}> inside more elements than the limit of ${count(MAX_DEPTH, "level")}.`;
      throw new RootwardError("MARKUP_TOO_DEEP", `${problem} Check that its elements are closed.`);
    }
    const outer = this.#innermost;
    let role: Role = usual === "unknown" && outer.hasText ? "inline" : usual;
    let { state } = outer;
    const isPassedOver = role === "aside" || role === "figure";
    if (this.#skipped.includes(name)) [role, state] = [role === "block" ? "figure" : "aside", "skipped"];
    else if (state !== "skipped" && this.#selected.includes(name)) {
      if (state === "unselected" || isPassedOver) role = "block";
      [state, this.#candidates] = ["read", null];
    } else if (isPassedOver) state = "skipped";

    if (outer.state === "skipped") role = "inline";
    else if (this.#candidates && this.#candidates.size < MAX_LISTED_NAMES) this.#candidates.add(name);
    this.#open.push({ name, role, state, hasText: role === "inline" && outer.hasText });
    if (role === "block" || role === "figure" || role === "unknown") this.#flow.endBlock();
    else if (role === "name") this.#flow.openName();
    else if (role === "word" && this.#followsWord) this.#flow.space();
    else if (role === "space" || role === "lineBreak" || role === "glue") this.#flow[role]();
  }

  /** Says that a `word` which opens now is the rest of the one before. */
  continueWord(): void {
    this.#followsWord = false;
  }

  close(): void {
    const { role } = this.#open.pop() as Open;
    if (role === "block") this.#flow.endBlock();
    else if (role === "name") this.#flow.closeName();
    else if (role === "space") this.#flow.space();
    else if (role === "word") this.#followsWord = true;
  }

  /** Takes note of text in the innermost element, and says whether it is to be read. */
  admits(text: string): boolean {
    if (!this.isReading) return false;
    if (/\S/.test(text)) this.#innermost.hasText = true;
    this.#followsWord = false;
    return true;
  }

  end(): void {
    this.#flow.endBlock();
    if (this.#selected.length === 0 || !this.#candidates) return;
    const problem = `${this.#file} has no element called ${this.#selected.join(" or ")}.`;
    const others = [...this.#candidates].join(", ") || "none";
    throw new RootwardError("NO_SUCH_ELEMENT", `${problem} Those that can be chosen include: ${others}.`);
  }
}
