// Text, files and models on their way into the editor.
import { count } from "../../src/document/messages.ts";
import { nameOfModel, READY } from "../client.ts";
import { type ModelChoice, parseAfresh, reconsidered } from "../model/draft.ts";
import type { Engine } from "../model/engine.ts";
import { Listing } from "../model/listing.ts";
import { lacksHeads } from "../model/marks.ts";
import { MAX_TEXT_LENGTH, tooLarge } from "../model/reading.ts";
import { appended, type Found, isSample, opened } from "../model/sentences.ts";
import { byId, download, isEnter, onActions, update } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { fill, remember } from "./fields.ts";

const CHANGING = "Changing the model…";

/** Returns the function that draws the box and the controls around it. */
export function createSource(editor: Editor, engine: Engine): () => void {
  const { session } = editor;
  const box = byId<HTMLTextAreaElement>("text");
  const [menu, order] = ["model", "order"].map(byId<HTMLSelectElement>);
  menu.append(...READY.map(({ code }) => new Option(nameOfModel(code), code)));

  const isUntouchedSample = (): boolean => isSample(session.draft) && editor.keysTypedIn().length === 0;

  /** The person is asked even if no pin would go, since some work, such as deleting sentences, leaves no mark. */
  async function replace(name: string | null, found: Found[]): Promise<void> {
    const { length } = session.draft.entries;
    const asked = `${name ? `Open ${name}` : "Start anew"}, and close ${count(length, "sentence")}?`;
    const question = length > 0 && !isUntouchedSample() && asked;
    if (!(await session.step((draft) => opened(draft, name, found), { question }))) return;
    editor.desk = { ...editor.desk, filter: "all", pattern: "", page: 0 };
    editor.listing = new Listing(editor.desk);
    const bare = found.filter(({ conllu, isRaw }) => !isRaw && lacksHeads(conllu)).length;
    const message = `${name} has ${count(bare, "sentence")} without a whole tree. “Parse all afresh” makes them.`;
    if (bare > 0) editor.notice = { message };
  }

  /** The text leaves the box only once its sentences are in the document. */
  async function add(): Promise<void> {
    if (box.readOnly) return;
    box.readOnly = true;
    const { model, entries } = session.draft;
    const found = await engine.read(model, box.value, entries.at(-1)?.language).finally(() => (box.readOnly = false));
    const first = session.draft.nextKey;
    await session.step((draft) => (isUntouchedSample() ? opened(draft, null, found) : appended(draft, found)));
    remember(box);
    [box.value, editor.selected] = ["", null];
    editor.set({ box: "", page: editor.pageOf(first) });
    document.querySelector(`article[data-key="${first}"]`)?.scrollIntoView({ block: "nearest" });
  }

  const choose = (model: ModelChoice): Promise<boolean> =>
    editor.attempt(() => session.chooseModel(model, editor.keysTypedIn), CHANGING);

  async function open(file: File, isModel = file.name.endsWith(".safetensors")): Promise<unknown> {
    // A model is copied, since training may write its file again while the editor still needs it.
    if (isModel) return choose(new File([await file.arrayBuffer()], file.name, { lastModified: file.lastModified }));
    const read = async (): Promise<void> => replace(file.name, await engine.read(session.draft.model, file));
    return editor.attempt(read, `Reading ${file.name}…`);
  }

  onActions(byId("source"), {
    add: () => editor.attempt(add, "Reading the text…"),
    new: () => editor.attempt(() => replace(null, []).then(() => box.focus())),
    open: () => byId("text-file").click(),
    openModel: () => byId("model-file").click(),
    parseAll: () => editor.step(parseAfresh, { question: "Let the parser redo every tree that is not done?" }),
    saveAside: () => download("set-aside.conllu", "text/plain", [...session.draft.aside]),
    discardAside: () => editor.step((draft) => ({ ...draft, aside: [] }), { question: "Discard these sentences?" }),
  });
  menu.addEventListener("change", () => choose(menu.value || null));
  order.addEventListener("change", () => {
    const chosen = order.value === "2" ? 2 : 1;
    void editor.step((draft) => reconsidered(draft, { order: chosen }));
  });

  for (const picker of ["text-file", "model-file"].map(byId<HTMLInputElement>)) {
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) void open(picker.files[0], picker.id === "model-file" || undefined);
      picker.value = "";
    });
  }
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      const { files } = event.dataTransfer;
      if (type !== "drop" || document.querySelector("dialog[open]")) return;
      if (files.length === 1) void open(files[0]);
      else editor.tell({ message: "The editor takes one file at a time. Drop just one.", isFault: true });
    });
  }

  // Anything typed before the saved document had been read would have been overwritten.
  box.disabled = false;
  box.addEventListener("input", () => editor.set({ box: box.value }));
  box.addEventListener("keydown", (event) => isEnter(event) && (event.ctrlKey || event.metaKey) && byId("add").click());
  box.addEventListener("beforeinput", (event) => {
    const added = event.data ?? event.dataTransfer?.getData("text/plain") ?? "";
    const kept = box.value.length - (box.selectionEnd - box.selectionStart);
    if (kept + added.length <= MAX_TEXT_LENGTH) return;
    event.preventDefault();
    editor.tell({ message: tooLarge("The text", "a million characters").message, isFault: true });
  });

  return () => {
    const { draft } = session;
    const [automatic, file] = menu.options;
    const codes = new Set(draft.model ? [] : draft.entries.map(({ language }) => language));
    const inUse = READY.filter(({ code }) => codes.has(code));
    update(automatic, "text", `Automatic: ${inUse.map(({ code }) => nameOfModel(code)).join(", ") || "any language"}`);
    file.hidden = !(draft.model instanceof File);
    if (draft.model instanceof File) update(file, "text", draft.model.name);
    if (!editor.activities.includes(CHANGING)) update(menu, "value", file.hidden ? String(draft.model ?? "") : "file");
    update(order, "value", String(draft.order));
    order.disabled = draft.highestOrder === 1;
    fill(box, editor.desk.box);
    byId<HTMLButtonElement>("add").disabled = !/\S/.test(editor.desk.box);
    byId("given").hidden = draft.entries.every(({ isRaw }) => isRaw);
    byId("file-name").textContent = draft.name ?? "CoNLL-U";
    byId("aside").hidden = draft.aside.length === 0;
    byId("aside-count").textContent = count(draft.aside.length, "corrected sentence");
  };
}
