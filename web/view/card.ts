// One sentence in the list: its tree, and what there is to say about it.
import { sentenceId } from "../../src/document/comments.ts";
import type { Sentence } from "../../src/document/sentence.ts";
import { formatFeats } from "../../src/formats/feats.ts";
import { type Content, type Markup, markup } from "../../src/render/markup.ts";
import { captionOf, percentage, runsRightToLeft, shown } from "../../src/render/trees/layout.ts";
import type { Arc } from "../model/corrections.ts";
import { type Entry, isParsers, sentenceIn } from "../model/draft.ts";
import { faultsOf } from "../model/listing.ts";
import { type Cell, DONE, isPinned, pinsOf } from "../model/marks.ts";
import { fragmentOf } from "./dom.ts";
import { withoutFlags } from "./notices.ts";
import { type TreeLook, treeOf } from "./tree.ts";

export interface CardLook extends Pick<TreeLook, "zoom" | "room" | "selected"> {
  /** Its place in the document, from 1. */
  number: number;
  hasTable: boolean;
  /** Its CoNLL-U before the latest correction, if that was made here. */
  before: string | undefined;
  /** The words that the pattern names. */
  matched: readonly number[];
}

const CELL_NAMES: Record<Cell, string> = {
  head: "head",
  deprel: "label",
  upos: "UPOS",
  xpos: "XPOS",
  feats: "features",
  lemma: "lemma",
};

const COLUMNS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];
const MAX_ARCS_NAMED = 3;

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const ORDINAL_ENDINGS: Record<string, string> = { one: "st", two: "nd", few: "rd", other: "th" };

/** Of several words with the same form, it says which is meant, as in “the (2nd)”. */
function nameOf({ words }: Sentence, id: number): Markup {
  const word = words[id - 1];
  const twins = words.filter(({ form }) => form === word?.form);
  const nth = twins.indexOf(word) + 1;
  const which = twins.length > 1 && ` (${nth}${ORDINAL_ENDINGS[ORDINALS.select(nth)]})`;
  return markup`<bdi>${shown(word?.form ?? "?")}</bdi>${which}`;
}

const roleOf = (sentence: Sentence, { head, deprel }: Arc): Content =>
  head === 0 ? "the root" : markup`<i>${deprel}</i> of ${nameOf(sentence, head)}`;

function tableOf({ conllu }: Entry): Markup {
  const lines = conllu.trim().split("\n");
  const rowOf = (line: string): Markup =>
    line.startsWith("#")
      ? markup`<tr><td colspan="10" class="comment">${line}</td></tr>`
      : markup`<tr>${line.split("\t").map((cell) => markup`<td>${cell}</td>`)}</tr>`;
  return markup`<div class="table" tabindex="0" role="group" aria-label="CoNLL-U"><table>
    <tr>${COLUMNS.map((name) => markup`<th scope="col">${name}</th>`)}</tr>${lines.map(rowOf)}
  </table></div>`;
}

function pinChips(sentence: Sentence): Markup[] {
  return sentence.words.flatMap((word) =>
    pinsOf(word).map((cell) => {
      let value: Content = cell === "feats" ? formatFeats(word.feats) : (word[cell] ?? "_");
      if (cell === "head") value = word.head ? nameOf(sentence, word.head) : "root";
      return markup`<span class="chip pin"><span><b>${nameOf(sentence, word.id)}</b> ${CELL_NAMES[cell]} ${value}</span><button
        type="button" data-action="unpin" data-id="${word.id}" data-cell="${cell}"
        aria-label="Unpin the ${CELL_NAMES[cell]} of ${word.form}">×</button></span>`;
    }),
  );
}

function offerChips(sentence: Sentence, { review }: Entry): Markup[] {
  return (review?.offers ?? []).map(({ probability, arcs }, at) => {
    const named = arcs
      .slice(0, MAX_ARCS_NAMED)
      .map((arc, nth) => markup`${nth > 0 && "; "}<b>${nameOf(sentence, arc.word)}</b> as ${roleOf(sentence, arc)}`);
    const rest = arcs.length > MAX_ARCS_NAMED && ` and ${arcs.length - MAX_ARCS_NAMED} more`;
    const chance = probability < 0.01 ? "<1%" : percentage(probability);
    return markup`<button type="button" class="chip offer" data-action="adopt" data-offer="${at}">${named}${rest} <small>${chance}</small></button>`;
  });
}

function standingOf(entry: Entry, sentence: Sentence): string {
  if (entry.stale) return "waiting for the parser";
  if (sentence.comments.includes(DONE)) return "";
  const confidence = entry.review?.confidence;
  if (isParsers(entry)) return confidence === undefined ? "" : `${percentage(confidence)} sure`;
  return confidence === undefined ? "as given" : `as given · parser agrees ${percentage(confidence)}`;
}

/** The words whose arcs the parser moved in answer to a correction. */
function followersOf({ words }: Sentence, before: string | undefined): number[] {
  const earlier = before === undefined ? [] : sentenceIn({ conllu: before }).words;
  if (earlier.length !== words.length) return [];
  const hasMoved = (at: number, cell: "head" | "deprel"): boolean => words[at][cell] !== earlier[at][cell];
  return words
    .filter(
      (word, at) =>
        !isPinned(word, "head") && (hasMoved(at, "head") || (!isPinned(word, "deprel") && hasMoved(at, "deprel"))),
    )
    .map(({ id }) => id);
}

export function cardOf(entry: Entry, look: CardLook): DocumentFragment {
  const sentence = sentenceIn(entry);
  const isDone = sentence.comments.includes(DONE);
  const faults = faultsOf(sentence);
  const changed = followersOf(sentence, look.before);
  const error = entry.review?.error;
  // Every row has a place even when it is empty, so that redrawing never turns one into another.
  const row = (kind: string, title: string, items: Content[]): Markup =>
    items.length > 0
      ? markup`<div class="row ${kind}"><h4>${title}</h4><div>${items}</div></div>`
      : markup`<div></div>`;
  const disagreements = (entry.review?.disagreements ?? []).map(
    ([first, second]) =>
      markup`<p><b>${nameOf(sentence, first.word)}</b> is ${roleOf(sentence, first)} at the first order, and ${roleOf(sentence, second)} at the second.</p>`,
  );

  const card = fragmentOf(markup`<header>
      <span class="number" title="${sentenceId(sentence) ?? ""}">${look.number}</span>
      <h3 dir="auto">${captionOf(sentence)}</h3>
      <div class="tools">
        <span class="standing">${standingOf(entry, sentence)}</span>
        <span>${!isDone && !entry.stale && !isParsers(entry) && markup`<button type="button" data-action="afresh">Parse afresh</button>`}</span>
        <button type="button" data-action="table" aria-expanded="${String(look.hasTable)}">Table</button>
        <button type="button" data-action="done" aria-pressed="${String(isDone)}">Done</button>
      </div>
    </header>
    <div class="tree" dir="${runsRightToLeft(sentence) ? "rtl" : "ltr"}"></div>
    ${row("faults", "Not parsed", error ? [markup`<p>${withoutFlags(error)}</p>`] : [])}
    ${row(
      "faults",
      "Against UD",
      faults.map(({ message }) => markup`<p>${message}</p>`),
    )}
    ${row("pins", "Pinned", pinChips(sentence))}
    ${row("offers", "Other trees", isDone ? [] : offerChips(sentence, entry))}
    ${row("orders", "Orders differ", isDone ? [] : disagreements)}
    ${look.hasTable && tableOf(entry)}`);
  const tree = treeOf(sentence, { ...look, changed, faulty: faults.map(({ word }) => word) });
  for (const id of look.matched) tree.querySelector(`.word[data-word="${id}"]`)?.classList.add("matched");
  card.querySelector(".tree")?.append(tree);
  return card;
}
