// Text and files on their way into the editor, and out of it.
import { count } from "../../src/document/messages.ts";
import { formatOf } from "../../src/formats/input.ts";
import { markup } from "../../src/render/markup.ts";
import { captionOf } from "../../src/render/trees/layout.ts";
import { svgOf } from "../../src/render/trees/svg.ts";
import type { Ask } from "../client.ts";
import { type Content, type Draft, opened, parseAfresh, sentenceIn, withoutAside } from "../model/draft.ts";
import { typed } from "../model/typing.ts";
import { writtenAside, writtenSentences } from "../model/written.ts";
import { byId, download, mapSlowly, show } from "./dom.ts";
import type { Editor } from "./editor.ts";
import type { Finder } from "./finder.ts";
import type { Models } from "./models.ts";
import { dismiss, notify } from "./notices.ts";
import { drawingOf } from "./tree.ts";

/** Keystrokes closer together than this are one step to undo. */
const TYPING_STEP_MS = 1000;
const MAX_ASIDE_SHOWN = 50;
/** A browser lays out all of a text area at once, so a longer text than this is shown only on request. */
const LONG_TEXT = 30_000;

export interface Files {
  /** What is being read or written, if anything. */
  activity: string | null;
  draw(): void;
}

export function createFiles(ask: Ask, editor: Editor, finder: Finder, models: Models): Files {
  const { session } = editor;
  const text = byId<HTMLTextAreaElement>("text");
  /** Downloads that wait for the parser. */
  const waiting = new Set<() => void>();
  let drawn: Draft | undefined;
  let isEditingText = false;

  const parseAll = (): void => session.change(parseAfresh(session.draft));

  function replace(name: string | null, content: Content): void {
    [editor.selected, editor.before, isEditingText] = [null, null, false];
    session.change(opened(session.draft, name, content));
    finder.reset();
    dismiss("file");
    const bare = typeof content === "string" ? 0 : content.filter((own) => /^\d+\t(?:[^\t]+\t){5}_/m.test(own)).length;
    const action = { label: "Parse all afresh", run: parseAll };
    if (bare > 0)
      notify(`${name} has ${count(bare, "sentence")} without a whole tree.`, { topic: "file", isFault: false, action });
  }

  async function during(activity: string, work: () => Promise<void>): Promise<void> {
    files.activity = activity;
    editor.redraw();
    await work().catch((error: Error) => notify(error.message, { topic: "file" }));
    files.activity = null;
    editor.redraw();
  }

  function open(file: File): void {
    if (file.name.endsWith(".safetensors")) models.choose(file);
    else void during(`Reading ${file.name}…`, async () => replace(file.name, await ask("read", file)));
  }

  const isUnfinished = ({ typing, entries }: Draft): boolean => typing !== null || entries.some(({ stale }) => stale);

  /** A download has every sentence. It waits for the parser if there is one, and otherwise says what is missing. */
  function whenParsed(save: () => Promise<void>): () => void {
    const start = (): void => {
      const { typing, entries } = session.draft;
      const gaps = entries.filter(({ stale, review }) => stale || review?.error).length;
      if (typing) notify("The latest typing is not in the download, since no model has split it yet.");
      else if (gaps > 0) notify(`The download has ${count(gaps, "sentence")} that the parser has not completed.`);
      void during("Writing the download…", save);
    };
    return () => {
      waiting.add(start);
      editor.redraw();
    };
  }

  const stem = (): string => session.draft.name?.replace(/\.\w+$/, "") ?? "trees";
  const clicks: Record<string, () => void> = {
    new() {
      replace(null, "");
      text.focus();
    },
    unfold() {
      isEditingText = true;
      editor.redraw();
      text.focus();
    },
    open: () => byId("text-file").click(),
    "open-model": () => byId("model-file").click(),
    "parse-all": parseAll,
    "save-conllu": whenParsed(async () =>
      download(`${stem()}.conllu`, "text/plain", await mapSlowly(writtenSentences(session.draft), String)),
    ),
    "save-svg": whenParsed(async () => {
      const entries = session.inView.flatMap((key) => session.draft.entries.filter((entry) => entry.key === key));
      download(`${stem()}.svg`, "image/svg+xml", [svgOf(entries.map(sentenceIn).map(drawingOf)).source]);
    }),
    "save-aside": () => download("set-aside.conllu", "text/plain", writtenAside(session.draft.aside)),
    "discard-aside": () => session.change(withoutAside(session.draft)),
  };
  for (const [id, onClick] of Object.entries(clicks)) byId(id).addEventListener("click", onClick);

  for (const picker of ["text-file", "model-file"].map(byId<HTMLInputElement>)) {
    picker.addEventListener("change", () => {
      if (picker.files?.[0]) (picker.id === "model-file" ? models.choose : open)(picker.files[0]);
      picker.value = "";
    });
  }
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      const [first, ...others] = event.dataTransfer.files;
      if (others.length > 0) notify(`The editor takes one file at a time, so it opens only ${first.name}.`);
      open(first);
    });
  }

  // Anything typed before the saved document had been read would have been overwritten.
  text.disabled = false;
  let lastKeystroke = { text: "", time: -Infinity };
  text.addEventListener("input", ({ timeStamp }) => {
    const { value, selectionEnd } = text;
    if (value.includes("\t") && value.trim() !== "" && formatOf(value) === "conllu") {
      text.value = session.draft.text ?? "";
      return open(new File([value], "pasted.conllu"));
    }
    const continues =
      lastKeystroke.text === session.draft.text && !editor.selected && timeStamp - lastKeystroke.time < TYPING_STEP_MS;
    [editor.selected, editor.before, lastKeystroke] = [null, null, { text: value, time: timeStamp }];
    isEditingText = true;
    session.change(typed(session.draft, value, selectionEnd), { continues });
  });
  text.addEventListener("blur", () => {
    lastKeystroke.time = -Infinity;
  });

  const files: Files = {
    activity: null,
    draw() {
      const { draft } = session;
      if (draft.text !== drawn?.text && draft.text !== text.value) text.value = draft.text ?? "";
      const isFolded = !isEditingText && (draft.text ?? "").length > LONG_TEXT;
      byId("unfold").hidden = !isFolded;
      byId("typed").hidden = draft.text === null || isFolded;
      byId("given").hidden = draft.text !== null;
      byId("file-name").textContent = draft.name;
      byId("aside").hidden = draft.aside.length === 0;
      if (draft.aside !== drawn?.aside) {
        byId("aside-count").textContent = `${count(draft.aside.length, "corrected sentence")} set aside`;
        const captions = draft.aside.slice(0, MAX_ASIDE_SHOWN).map((entry) => captionOf(sentenceIn(entry)));
        show(byId("aside-list"), markup`${captions.map((caption) => markup`<li dir="auto">${caption}</li>`)}`);
      }
      drawn = draft;
      const mustWait = isUnfinished(draft) && (session.isWorking || models.loading !== null);
      for (const id of ["save-conllu", "save-svg"])
        byId<HTMLButtonElement>(id).disabled = draft.entries.length === 0 && !mustWait;
      byId("save-conllu").ariaBusy = String(waiting.size > 0 && mustWait);
      if (!mustWait) for (const start of waiting) if (waiting.delete(start)) start();
    },
  };
  return files;
}
