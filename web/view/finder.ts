// The controls around the list, which filter, search, order, zoom and page it.
import { count } from "../../src/document/messages.ts";
import type { Entry } from "../model/draft.ts";
import { Listing, type Query } from "../model/listing.ts";
import { byId, mapSlowly, onActions, update } from "./dom.ts";
import { type Editor, PAGE_SIZE } from "./editor.ts";
import { fill, remember } from "./fields.ts";
import { withoutFlags } from "./notices.ts";

const TYPING_PAUSE_MS = 300;

/** Returns the function that draws the controls, and gives the sentences on the present page. */
export function createFinder(editor: Editor): () => Entry[] {
  const [filter, sorting, zoom] = ["filter", "sorting", "zoom"].map(byId<HTMLSelectElement>);
  const [pattern, pageNumber] = ["pattern", "page"].map(byId<HTMLInputElement>);
  let [page, turn] = [0, 0];
  let pause: ReturnType<typeof setTimeout> | undefined;

  /** A long document is searched in slices before the list changes, so that the page goes on answering. */
  async function search(): Promise<void> {
    const own = ++turn;
    editor.set({ filter: filter.value, sorting: sorting.value, pattern: pattern.value } as Query);
    const listing = new Listing(editor.desk);
    await mapSlowly(editor.session.draft.entries, (entry) => own === turn && listing.matchedIn(entry));
    if (own !== turn) return;
    [editor.listing, editor.selected] = [listing, null];
    editor.set({ page: 0 });
  }

  function turnTo(to: number): void {
    editor.selected = null;
    editor.set({ page: to });
    byId("finder").scrollIntoView();
  }

  pattern.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(search, TYPING_PAUSE_MS);
    editor.set({ pattern: pattern.value });
  });
  for (const choice of [filter, sorting]) choice.addEventListener("change", search);
  zoom.addEventListener("change", () => editor.set({ zoom: zoom.value }));
  pageNumber.addEventListener("change", () => turnTo((Number.parseInt(pageNumber.value, 10) || 1) - 1));
  onActions(byId("finder"), {
    sort: search,
    previous: () => turnTo(page - 1),
    next: () => turnTo(page + 1),
    example({ textContent }) {
      remember(pattern);
      pattern.value = textContent;
      byId("examples").hidePopover();
      return search();
    },
  });

  return () => {
    const { desk, listing, session, selected } = editor;
    const listed = editor.listed();
    const pages = Math.max(1, Math.ceil(listed.length / PAGE_SIZE));
    page = Math.max(0, Math.min(selected ? editor.pageOf(selected.key) : desk.page, pages - 1));
    for (const menu of [filter, sorting, zoom]) update(menu, "value", desk[menu.id as keyof Query | "zoom"]);
    fill(pattern, desk.pattern);
    if (document.activeElement !== pageNumber) fill(pageNumber, String(page + 1));
    update(byId("pattern-fault"), "textContent", withoutFlags(listing.fault));
    pattern.ariaInvalid = String(listing.fault !== "");
    byId<HTMLButtonElement>("previous").disabled = page === 0;
    byId<HTMLButtonElement>("next").disabled = page === pages - 1;
    byId("pages").textContent = `of ${pages}`;
    byId("pager").hidden = pages === 1;
    byId("sort").hidden = desk.sorting === "text";
    const found = listed.filter((entry) => listing.matchedIn(entry)).length.toLocaleString("en");
    const isNarrowed = listing.query.filter !== "all" || listing.query.pattern.trim() !== "";
    const total = count(session.draft.entries.length, "sentence");
    update(byId("listed"), "textContent", isNarrowed ? `${found} of ${total} listed.` : "");
    return listed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE);
  };
}
