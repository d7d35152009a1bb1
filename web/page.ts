// Puts the editor together: the session, where it is saved, and the parts of the page that show it.
import { count } from "../src/document/messages.ts";
import { DARK_PICTURES } from "../src/render/trees/svg.ts";
import { type Loading, workerEngine } from "./client.ts";
import { DONE, hasMark } from "./model/marks.ts";
import { EMPTY_DESK, type Saved } from "./model/records.ts";
import { sampleDraft } from "./model/sentences.ts";
import { needsWork, Session } from "./model/session.ts";
import { openStore } from "./storage.ts";
import { byId, onActions, update } from "./view/dom.ts";
import { createDownloads } from "./view/downloads.ts";
import { Editor } from "./view/editor.ts";
import { handleUndo } from "./view/fields.ts";
import { createFinder } from "./view/finder.ts";
import { handleGestures } from "./view/gestures.ts";
import { createInspector } from "./view/inspector.ts";
import { createList } from "./view/list.ts";
import { confirm, drawNotices, type Notice } from "./view/notices.ts";
import { createSource } from "./view/source.ts";

/** Copies of the page at different paths of one site keep different documents. */
const STORE_NAME = `rootward ${new URL(".", location.href).pathname}`;

const darkPictures = new CSSStyleSheet();
darkPictures.replaceSync(DARK_PICTURES);
document.adoptedStyleSheets = [darkPictures];

const elsewhere = byId<HTMLDialogElement>("elsewhere");
elsewhere.addEventListener("close", () => location.reload());

let saveFailure: Error | undefined;
const store = await openStore(STORE_NAME, () => elsewhere.showModal()).catch((error: Error) => {
  saveFailure = error;
  return null;
});
let [sent, writes, loading]: [Saved | null, number, Loading] = [null, 0, null];

const engine = workerEngine((latest) => {
  loading = latest;
  drawStatus();
});
const session = new Session(store?.saved?.draft ?? sampleDraft(), engine, { onChange: draw, confirm });
const editor = new Editor(session, store?.saved?.desk ?? EMPTY_DESK, draw);
const [drawFinder, drawList, drawInspector] = [createFinder(editor), createList(editor), createInspector(editor)];
const [drawSource, drawDownloads] = [createSource(editor, engine), createDownloads(editor)];

async function save(): Promise<void> {
  if (!store || elsewhere.open) return;
  [sent, writes] = [{ draft: session.draft, desk: editor.desk }, writes + 1];
  saveFailure = await store.save(sent).catch((error: Error) => error);
  writes--;
  drawStatus();
}

/** Says what is going on, and how far it has come. A share that is not known is NaN. */
function progress(): [status: string, share?: number] {
  const { entries } = session.draft;
  const total = count(entries.length, "sentence");
  if (loading) return [`Loading ${loading.name}…`, loading.share];
  if (editor.activities.length > 0) return [editor.activities[0], Number.NaN];
  if (session.isWorking) {
    const share = 1 - entries.filter(needsWork).length / entries.length;
    return [`${entries.some(({ stale }) => stale) ? "Parsing" : "Checking"} ${total}…`, share];
  }
  return [`${total}, ${entries.filter(({ conllu }) => hasMark(conllu, DONE)).length.toLocaleString("en")} done`];
}

function drawStatus(): void {
  const [status, share] = progress();
  const bar = byId<HTMLProgressElement>("progress");
  update(byId("status"), "textContent", status);
  bar.hidden = share === undefined;
  if (Number.isFinite(share)) bar.value = share as number;
  else bar.removeAttribute("value");
  byId("saved").textContent = saveFailure ? "Not saved" : writes > 0 ? "Saving…" : "Saved";

  const standing: Notice[] = [];
  const unsaved = `This browser cannot save your work (${saveFailure?.name}). Download it before you leave.`;
  if (saveFailure) standing.push({ message: unsaved, isFault: true, retry: save });
  if (session.failure && session.failure !== editor.notice?.message)
    standing.push({ message: session.failure, isFault: true, retry: () => session.resume() });
  drawNotices(standing, editor.notice);
}

function draw(): void {
  if (sent?.draft !== session.draft || sent.desk !== editor.desk) void save();
  for (const way of ["undo", "redo"] as const) byId<HTMLButtonElement>(way).disabled = !session.can(way);
  drawInspector();
  drawList(drawFinder());
  drawSource();
  drawDownloads();
  drawStatus();
}

handleGestures(editor);
handleUndo((direction) => editor.travel(direction));
for (const way of ["undo", "redo"] as const) byId(way).addEventListener("click", () => editor.travel(way));
onActions(byId("notices"), { dismiss: () => editor.tell(null) });
addEventListener("beforeunload", (event) => saveFailure && !elsewhere.open && event.preventDefault());
session.resume();
