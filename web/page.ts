// Puts the editor together: the session, where it is saved, and the parts of the page that show it.
import { count } from "../src/document/messages.ts";
import { workerClient } from "./client.ts";
import { type Draft, EMPTY_DRAFT, opened } from "./model/draft.ts";
import { DONE, hasMark } from "./model/marks.ts";
import { Session } from "./model/session.ts";
import { openStore, type Store } from "./storage.ts";
import { byId } from "./view/dom.ts";
import { Editor } from "./view/editor.ts";
import { createFiles } from "./view/files.ts";
import { createFinder } from "./view/finder.ts";
import { createInspector } from "./view/inspector.ts";
import { createList } from "./view/list.ts";
import { createModels } from "./view/models.ts";
import { dismiss, notify } from "./view/notices.ts";

const SAMPLE = "The ferry leaves at noon. I saw a man on the pier with a telescope.";
/** Copies of the page at different paths of one site keep different documents. */
const STORE_NAME = `rootward ${new URL(".", location.href).pathname}`;

function cannotSave(error: Error): null {
  const problem = `This browser cannot save your work (${error.name}). Download it before you leave the page.`;
  notify(problem, { topic: "saving" });
  return null;
}

// Two tabs would overwrite each other's work, so the latest to open takes the document over.
const tabs = new BroadcastChannel(STORE_NAME);
tabs.postMessage("opened");
let store: Store | null = await openStore(STORE_NAME).catch(cannotSave);
let saved: Draft | null = store?.draft ?? null;
let [writes, isSafe] = [0, store !== null];

const session = new Session(saved ?? opened(EMPTY_DRAFT, null, SAMPLE), {
  onChange() {
    void save();
    draw();
  },
  onFailure: ({ message }) =>
    notify(message, { topic: "parser", action: { label: "Try again", run: () => session.resume() } }),
});
const ask = workerClient((share) => {
  if (models.loading !== null) models.loading = share;
  drawStatus();
});
const editor = new Editor(session, draw);
const finder = createFinder(session, draw);
const models = createModels(ask, session, (choice) => store?.saveModel(choice).catch(cannotSave));
const files = createFiles(ask, editor, finder, models);
const [drawList, drawInspector] = [createList(editor, finder), createInspector(editor)];

async function save(): Promise<void> {
  if (!store || saved === session.draft) return;
  saved = session.draft;
  writes++;
  isSafe = (await store.save(saved).catch(cannotSave)) !== null;
  if (isSafe) dismiss("saving");
  writes--;
  drawStatus();
}

/** What is going on, and how far it has come. A share that is not known is NaN. */
function progress(): [status: string, share?: number] {
  const { entries, typing } = session.draft;
  if (files.activity) return [files.activity, Number.NaN];
  if (models.loading !== null) return ["Loading the model…", models.loading];
  const total = count(entries.length, "sentence");
  if (session.isWorking && typing) return ["Splitting the text…", Number.NaN];
  if (session.isWorking) {
    const share = entries.filter(({ stale, review }) => review && !stale).length / entries.length;
    return [`${entries.some(({ stale }) => stale) ? "Parsing" : "Checking"} ${total}…`, share];
  }
  const done = entries.filter(({ conllu }) => hasMark(conllu, DONE)).length.toLocaleString("en");
  return [`${total}, ${done} done${models.name ? "" : ". No model is loaded"}`];
}

function drawStatus(): void {
  const [status, share] = progress();
  const bar = byId<HTMLProgressElement>("progress");
  if (byId("status").textContent !== status) byId("status").textContent = status;
  bar.hidden = share === undefined;
  if (Number.isFinite(share)) bar.value = share as number;
  else bar.removeAttribute("value");
  byId("saved").textContent = !isSafe ? "Not saved" : writes > 0 ? "Saving…" : "Saved";
}

function draw(): void {
  byId<HTMLButtonElement>("undo").disabled = !session.canUndo;
  byId<HTMLButtonElement>("redo").disabled = !session.canRedo;
  byId<HTMLSelectElement>("order").value = String(session.draft.order);
  drawInspector();
  drawList();
  files.draw();
  drawStatus();
}

function travel(direction: "undo" | "redo"): void {
  [editor.before, editor.isChoosingHead] = [null, false];
  session[direction]();
}

for (const direction of ["undo", "redo"] as const) byId(direction).addEventListener("click", () => travel(direction));
addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  // A field of one line keeps its own history.
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key) || event.target instanceof HTMLInputElement)
    return;
  event.preventDefault();
  travel(key === "y" || event.shiftKey ? "redo" : "undo");
});
addEventListener("beforeunload", (event) => {
  if (!isSafe && session.canUndo) event.preventDefault();
});

tabs.addEventListener("message", () => {
  store = null;
  session.resume(null);
  byId<HTMLDialogElement>("elsewhere").showModal();
});
byId("elsewhere").addEventListener("close", () => location.reload());

models.restore(store?.model);
