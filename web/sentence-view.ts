// One sentence: its tree, its table, and the arcs that the user has pinned.
import type { Sentence, Word } from "../src/document/sentence.ts";
import { formatConllu } from "../src/formats/conllu-writer.ts";
import { markup } from "../src/render/markup.ts";
import { runsRightToLeft } from "../src/render/trees/layout.ts";
import { pictureOf, svgOf } from "../src/render/trees/svg.ts";
import type { Trees } from "./messages.ts";

export interface Entry {
  /** Its heads are the pins. */
  given: Sentence;
  trees: Trees;
  /** The trees before the latest pin. */
  before?: Trees;
}

export interface Surroundings {
  /** 0 for the first order. */
  orderIndex: number;
  /** Rejects if no tree has the pinned heads. */
  reparse(sentence: Sentence): Promise<Trees>;
}

const COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];
const HINT = "To pin an arc, choose a word and then its head.";

function tableOf(sentence: Sentence, changed: readonly Word[]): string {
  const rows = formatConllu({ ...sentence, comments: [] })
    .trim()
    .split("\n")
    .map((line) => line.split("\t"));
  const kindOf = ([id]: string[]): string => (changed.some((word) => String(word.id) === id) ? "changed" : "");
  return markup`<tr>${COLUMNS.map((name) => markup`<th scope="col">${name}</th>`)}</tr>${rows.map(
    (cells) => markup`<tr class="${kindOf(cells)}">${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`,
  )}`.source;
}

export function createSentenceView(entry: Entry, { orderIndex, reparse }: Surroundings): HTMLElement {
  const template = document.querySelector("#sentence") as HTMLTemplateElement;
  const section = template.content.firstElementChild?.cloneNode(true) as HTMLElement;
  const [heading, tree, note, unpin, table] = ["h2", ".tree", ".note", ".unpin", "table"].map(
    (selector) => section.querySelector(selector) as HTMLElement,
  );
  const wordElement = (id: number): SVGElement | null => tree.querySelector(`.word[data-word="${id}"]`);
  const idOf = ({ target }: Event): number =>
    Number((target as Element).closest<SVGElement>(".word")?.dataset.word ?? 0);
  let chosen = 0;
  let summary = "";

  function draw(): void {
    const sentence = entry.trees[orderIndex];
    const other = entry.before?.[orderIndex] ?? entry.trees[1 - orderIndex];
    const isPinned = ({ id }: Word): boolean => entry.given.words[id - 1].head !== null;
    const changed = sentence.words.filter((word, index) => {
      const { head, deprel } = other?.words[index] ?? word;
      return !isPinned(word) && (head !== word.head || deprel !== word.deprel);
    });
    heading.textContent = sentence.text ?? sentence.words.map(({ form }) => form).join(" ");
    tree.dir = runsRightToLeft(sentence) ? "rtl" : "ltr";
    tree.innerHTML = svgOf([pictureOf(sentence)]).source;
    table.innerHTML = tableOf(sentence, changed);
    for (const word of sentence.words) {
      const kind = isPinned(word) ? "pinned" : changed.includes(word) ? "changed" : null;
      for (const part of tree.querySelectorAll(`:is(.arc, .label)[data-word="${word.id}"]`))
        if (kind) part.classList.add(kind);
      wordElement(word.id)?.setAttribute("role", "button");
      // Tab reaches the tree once, and the arrow keys move within it.
      wordElement(word.id)?.setAttribute("tabindex", word.id === 1 ? "0" : "-1");
    }
    unpin.hidden = !sentence.words.some(isPinned);
    const cause = entry.before
      ? "The pin also changed"
      : `At ${orderIndex === 0 ? "second" : "first"} order it differs in`;
    summary =
      changed.length > 0 ? `${cause} the arc to ${changed.map(({ form }) => `“${form}”`).join(", ")}. ${HINT}` : HINT;
    note.textContent = summary;
  }

  async function pin(headOf: (word: Word) => number | null): Promise<void> {
    const given = { ...entry.given, words: entry.given.words.map((word) => ({ ...word, head: headOf(word) })) };
    try {
      const trees = await reparse(given);
      Object.assign(entry, {
        given,
        trees,
        before: given.words.some(({ head }) => head !== null) ? entry.trees : undefined,
      });
      draw();
    } catch (error) {
      const { message, name } = error as Error;
      note.textContent = /^(?:TREE_|CONTRADICTORY)/.test(name)
        ? "No tree has that arc along with those already pinned."
        : message;
    }
  }

  function select(id: number): void {
    wordElement(chosen)?.classList.remove("chosen");
    wordElement(id)?.classList.add("chosen");
    chosen = id;
    const form = entry.given.words[id - 1]?.form;
    note.textContent = id
      ? `Now choose the head of “${form}”, or “${form}” again to make it the root. Escape cancels.`
      : summary;
  }

  async function choose(id: number): Promise<void> {
    const dependent = chosen;
    select(dependent ? 0 : id);
    if (!dependent || !id) return;
    await pin((word) => (word.id === dependent ? (id === dependent ? 0 : id) : word.head));
    wordElement(id)?.focus({ preventScroll: true });
  }

  function describe(event: Event): void {
    if (!chosen)
      note.textContent =
        wordElement(idOf(event))?.querySelector("title")?.textContent?.replaceAll("\n", " · ") ?? summary;
  }

  tree.addEventListener("click", (event) => choose(idOf(event)));
  tree.addEventListener("pointermove", describe);
  tree.addEventListener("pointerleave", describe);
  tree.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) wordElement(idOf(event) + (tree.dir === "rtl" ? -step : step))?.focus();
    else if (event.key === "Escape") select(0);
    else if (event.key === "Enter" || event.key === " ") void choose(idOf(event));
    else return;
    event.preventDefault();
  });
  tree.addEventListener("keyup", (event) => /^(?:Arrow|Tab)/.test(event.key) && describe(event));
  unpin.addEventListener("click", () => pin(() => null).then(() => wordElement(1)?.focus()));
  draw();
  return section;
}
