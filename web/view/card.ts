// One sentence in the list: its tree, and what there is to say about it.
import { sentenceId } from "../../src/document/comments.ts";
import type { Sentence, Word } from "../../src/document/sentence.ts";
import { COLUMNS } from "../../src/formats/further-columns.ts";
import { type Content, type Markup, markup } from "../../src/render/markup.ts";
import { captionOf, percentage, runsRightToLeft, shown } from "../../src/render/trees/layout.ts";
import { CELL_NAMES, type Change, changesIn } from "../model/changes.ts";
import type { Arc } from "../model/corrections.ts";
import { type Entry, isParsers, type Review, sentenceIn } from "../model/draft.ts";
import { faultsOf } from "../model/listing.ts";
import { type Cell, DONE, pinsOf, textOf } from "../model/marks.ts";
import type { Unconfirmed } from "../model/records.ts";
import { fragmentOf } from "./dom.ts";
import { withoutFlags } from "./notices.ts";
import { type TreeLook, treeOf } from "./tree.ts";

export interface CardLook extends TreeLook {
  /** This is the sentence's place in the document, from 1. */
  number: number;
  hasTable: boolean;
  isListed: boolean;
  unconfirmed: readonly Unconfirmed[];
}

const MAX_ARCS_NAMED = 3;
const MAX_CHANGES_SHOWN = 5;

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
const ORDINAL_ENDINGS: Record<string, string> = { one: "st", two: "nd", few: "rd", other: "th" };

/** Names a word. If others have the same form, the name says which is meant, as in “the (2nd)”. */
function nameOf({ words }: Sentence, id: number): Markup {
  const word = words[id - 1];
  const twins = words.filter(({ form }) => form === word?.form);
  const nth = twins.indexOf(word) + 1;
  const which = twins.length > 1 && ` (${nth}${ORDINAL_ENDINGS[ORDINALS.select(nth)]})`;
  return markup`<bdi>${shown(word?.form ?? "?")}</bdi>${which}`;
}

const roleOf = (sentence: Sentence, { head, deprel }: Arc): Content =>
  head === 0 ? "the root" : markup`<i>${deprel}</i> of ${nameOf(sentence, head)}`;

const disagreementLines = (sentence: Sentence, { disagreements }: Review): Markup[] =>
  disagreements.map(
    ([first, second]) =>
      markup`<p><b>${nameOf(sentence, first.word)}</b> is ${roleOf(sentence, first)} at the first order, and ${roleOf(sentence, second)} at the second.</p>`,
  );

function tableOf({ conllu }: Entry): Markup {
  const lines = conllu.trim().split("\n");
  const rowOf = (line: string): Markup =>
    line.startsWith("#")
      ? markup`<tr><td colspan="10">${line}</td></tr>`
      : markup`<tr>${line.split("\t").map((cell) => markup`<td>${cell}</td>`)}</tr>`;
  return markup`<div class="table" tabindex="0" role="group" aria-label="CoNLL-U"><table>
    <tr>${COLUMNS.map((name) => markup`<th scope="col">${name}</th>`)}</tr>${lines.map(rowOf)}
  </table></div>`;
}

function shownCell(sentence: Sentence, word: Word, cell: Cell | "deps"): Content {
  if (cell !== "head" || word.head === null) return markup`<bdi>${shown(textOf(word, cell)) || "_"}</bdi>`;
  return word.head === 0 ? "root" : nameOf(sentence, word.head);
}

function chipOf(sentence: Sentence, action: "unpin" | "discard", id: number, cell: Cell, value: Content): Markup {
  const label = `${action === "unpin" ? "Unpin" : "Discard"} the ${CELL_NAMES[cell]} of ${sentence.words[id - 1].form}`;
  const button = markup`type="button" data-id="${id}" data-cell="${cell}"`;
  return markup`<span class="chip"><button ${button} data-action="visit"><b>${nameOf(sentence, id)}</b> ${CELL_NAMES[cell]} ${value}</button><button
    ${button} data-action="${action}" aria-label="${label}">×</button></span>`;
}

/** Of the features, only those that differ are named. */
function changeLine(sentence: Sentence, { word, was, cells }: Change): Markup {
  const beside = (own: Word, other: Word): Word => ({
    ...own,
    feats: Object.fromEntries(Object.entries(own.feats).filter(([name, value]) => other.feats[name] !== value)),
  });
  const parts = cells.map((cell, at) => {
    const [from, to] = [beside(was, word), beside(word, was)].map((own) => shownCell(sentence, own, cell));
    // A new word's only edge was a stopgap that kept the graph whole.
    const hadValue = textOf(was, cell === "deps" && was.head === null ? "head" : cell) !== "";
    return markup`${at > 0 && ", "}${CELL_NAMES[cell]} ${hadValue && markup`${from} → `}<ins>${to}</ins>`;
  });
  return markup`<p><b>${nameOf(sentence, word.id)}</b> ${parts}</p>`;
}

function offerChips(sentence: Sentence, { offers }: Review): Markup[] {
  return offers.map(({ probability, arcs }, at) => {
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
  const confidence = entry.review?.error ? undefined : entry.review?.confidence;
  if (isParsers(entry)) return confidence === undefined ? "" : `${percentage(confidence)} sure`;
  return confidence === undefined ? "as given" : `as given · parser agrees ${percentage(confidence)}`;
}

const textForm = ({ value }: Unconfirmed, language: string): Markup => markup`<div class="controls">
  <textarea aria-label="The sentence's text" lang="${language}" dir="auto" enterkeyhint="done">${value}</textarea>
  <button type="button" class="primary" data-action="retype">Change the text</button>
  <button type="button" data-action="cancel">Cancel</button>
  <button type="button" data-action="remove">Delete</button>
</div>`;

export function cardOf(entry: Entry, look: CardLook): DocumentFragment {
  const { review, language = "" } = entry;
  const sentence = sentenceIn(entry);
  const isDone = sentence.comments.includes(DONE);
  const [faults, changes] = [faultsOf(sentence), entry.stale === "all" ? [] : changesIn(entry)];
  const text = look.unconfirmed.find(({ cell }) => cell === "text");
  const line = (content: Content): Markup => markup`<p>${content}</p>`;
  const breaches = faults.map(({ message }) => line(message));
  const changeLines = changes.map((change) => changeLine(sentence, change));
  const more = changeLines.splice(MAX_CHANGES_SHOWN);
  if (more.length > 0) changeLines.push(markup`<details><summary>${more.length} more</summary>${more}</details>`);
  const typed = look.unconfirmed.flatMap(({ id, cell, value }) =>
    cell === "text" ? [] : [chipOf(sentence, "discard", id, cell, value)],
  );
  const pins = sentence.words.flatMap((word) =>
    pinsOf(word).map((cell) => chipOf(sentence, "unpin", word.id, cell, shownCell(sentence, word, cell))),
  );
  const advice = isDone || review?.error ? undefined : review;
  const row = (kind: string, title: string, items: Content[] = []): Markup =>
    markup`<div class="row ${kind}" ${items.length === 0 && "hidden"}><h4>${title}</h4><div>${items}</div></div>`;

  // Every part has a place even when it is empty, so that redrawing never turns one into another.
  const card = fragmentOf(markup`<header class="controls">
      <span class="number" title="${sentenceId(sentence) ?? ""}">${look.number}</span>
      <h3 lang="${language}" dir="auto">${captionOf(sentence)}</h3>
      <div class="controls">
        <small class="${look.isListed ? "standing" : "unlisted"}">${look.isListed ? standingOf(entry, sentence) : "No match: it leaves the list when you go on"}</small>
        <span>${!isDone && !entry.stale && !isParsers(entry) && markup`<button type="button" data-action="afresh">Parse afresh</button>`}</span>
        <button type="button" data-action="edit">Edit</button>
        <button type="button" data-action="table" aria-expanded="${String(look.hasTable)}">Table</button>
        <button type="button" data-action="done" aria-pressed="${String(isDone)}">Done</button>
      </div>
    </header>
    <div>${text && textForm(text, language)}</div>
    <div class="tree" lang="${language}" dir="${runsRightToLeft(sentence) ? "rtl" : "ltr"}"></div>
    ${row("caveat", "Parser", review?.error ? [line(withoutFlags(review.error))] : [])}
    ${row("faults", "Against UD", breaches)}
    ${row("typed", "Not pinned yet", typed)}
    ${row("pinned", "Pinned", pins)}
    ${row("changes", "Also changed", changeLines)}
    ${row("offers", "Other trees", advice && offerChips(sentence, advice))}
    ${row("orders", "Orders differ", advice && disagreementLines(sentence, advice))}
    ${look.hasTable && tableOf(entry)}`);
  const faulty = faults.map(({ word }) => word);
  card.querySelector(".tree")?.append(treeOf(entry, look, changes, faulty));
  return card;
}
