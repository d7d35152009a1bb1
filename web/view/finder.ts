// The controls above the list, which filter, search, order and page it.
import { RootwardError } from "../../src/document/errors.ts";
import { count } from "../../src/document/messages.ts";
import { compilePattern, type Pattern } from "../../src/entries/search.ts";
import { type Entry, sentenceIn } from "../model/draft.ts";
import { byDoubt, FILTERS, followed } from "../model/listing.ts";
import type { Session } from "../model/session.ts";
import { byId, mapSlowly } from "./dom.ts";
import { withoutFlags } from "./notices.ts";

const PAGE_SIZE = 20;
const TYPING_PAUSE_MS = 300;

export interface Finder {
  /** The keys of the sentences on the present page. It also brings the pager up to date. */
  page(): number[];
  /** Turns to the sentence that is so many places from another in the list, and returns its key. */
  turnTo(key: number, step: number): number | undefined;
  matchedIn(entry: Entry): number[];
  /** Lists a new document from its start. */
  reset(): void;
}

export function createFinder(session: Session, redraw: () => void): Finder {
  const [filter, sorting] = ["filter", "sorting"].map(byId<HTMLSelectElement>);
  const [pattern, pageNumber] = ["pattern", "page"].map(byId<HTMLInputElement>);
  const [previous, next, refresh] = ["previous", "next", "refresh"].map(byId<HTMLButtonElement>);
  let compiled: Pattern | null = null;
  let matched = new WeakMap<Entry, number[]>();
  /** The chosen keys stay as they are until they are asked for again, so that no sentence jumps while it is edited. */
  let listing: { keys: number[]; known: Set<number>; isEarly: boolean } | null = null;
  let [at, turn, isListing] = [0, 0, false];

  const keysOf = (entries: readonly Entry[]): number[] => entries.map(({ key }) => key);

  async function list(): Promise<void> {
    const own = ++turn;
    const { entries } = session.draft;
    const isEarly = session.isWorking;
    const isWanted = FILTERS[filter.value as keyof typeof FILTERS];
    isListing = true;
    const verdicts = await mapSlowly(
      entries,
      (entry) => own === turn && isWanted(entry) && (!compiled || matchedIn(entry).length > 0),
    );
    if (own !== turn) return;
    const chosen = entries.filter((_, index) => verdicts[index]);
    const keys = keysOf(sorting.value === "doubt" ? byDoubt(chosen) : chosen);
    const isPlain = filter.value === "all" && sorting.value === "text" && !compiled;
    [listing, isListing] = [isPlain ? null : { keys, known: new Set(keysOf(entries)), isEarly }, false];
    redraw();
  }

  function listed(): number[] {
    const { entries } = session.draft;
    if (!listing) return keysOf(entries);
    const { keys, known, isEarly } = listing;
    const newcomers = entries.filter(({ key }) => !known.has(key)).length;
    if (!isListing && (newcomers > 2 || (isEarly && !session.isWorking))) void list();
    if (newcomers <= 2) listing = { keys: followed(keys, known, entries), known: new Set(keysOf(entries)), isEarly };
    return newcomers <= 2 ? listing.keys : [];
  }

  function showFault(problem: string): void {
    byId("pattern-fault").textContent = withoutFlags(problem);
    pattern.ariaInvalid = String(problem !== "");
  }

  /** The ids of the words that take part in a match. A pattern that proves too costly is dropped. */
  function matchedIn(entry: Entry): number[] {
    if (!compiled) return [];
    try {
      const ids =
        matched.get(entry) ?? compiled.matches(sentenceIn(entry)).flatMap((match) => match.matched.map(({ id }) => id));
      matched.set(entry, [...new Set(ids)]);
      return ids;
    } catch (error) {
      // A sentence whose heads form no tree matches nothing. Its card says what is wrong with it.
      if (error instanceof RootwardError && error.code.startsWith("TREE_")) return [];
      showFault((error as Error).message);
      compiled = null;
      relist();
      return [];
    }
  }

  function relist(): void {
    at = 0;
    void list();
  }

  function readPattern(): void {
    try {
      compiled = pattern.value.trim() === "" ? null : compilePattern(pattern.value);
      matched = new WeakMap();
      showFault("");
      relist();
    } catch (error) {
      showFault((error as Error).message);
    }
  }

  function turnPage(to: number): void {
    at = to;
    redraw();
    byId("finder").scrollIntoView();
  }

  let pause: ReturnType<typeof setTimeout> | undefined;
  pattern.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(readPattern, TYPING_PAUSE_MS);
  });
  for (const choice of [filter, sorting]) choice.addEventListener("change", relist);
  refresh.addEventListener("click", relist);
  previous.addEventListener("click", () => turnPage(at - 1));
  next.addEventListener("click", () => turnPage(at + 1));
  pageNumber.addEventListener("change", () => turnPage(Math.floor(pageNumber.valueAsNumber || 1) - 1));

  return {
    page() {
      const keys = listed();
      const pages = Math.max(1, Math.ceil(keys.length / PAGE_SIZE));
      at = Math.max(0, Math.min(at, pages - 1));
      if (document.activeElement !== pageNumber) pageNumber.value = String(at + 1);
      [previous.disabled, next.disabled] = [at === 0, at === pages - 1];
      byId("pages").textContent = `of ${pages}`;
      byId("pager").hidden = pages === 1;
      byId("listed").hidden = !listing;
      const total = count(session.draft.entries.length, "sentence");
      byId("listed-count").textContent = `${keys.length.toLocaleString("en")} of ${total} listed.`;
      return keys.slice(at * PAGE_SIZE, (at + 1) * PAGE_SIZE);
    },
    turnTo(key, step) {
      const keys = listed();
      const index = keys.indexOf(key) + step;
      if (!keys.includes(key) || keys[index] === undefined) return undefined;
      at = Math.floor(index / PAGE_SIZE);
      return keys[index];
    },
    matchedIn,
    reset() {
      [filter.value, sorting.value, pattern.value, listing] = ["all", "text", "", null];
      readPattern();
    },
  };
}
