// The document on its way out of the editor.
import { count } from "../../src/document/messages.ts";
import { svgOf } from "../../src/render/trees/svg.ts";
import { lacksHeads } from "../model/marks.ts";
import { writtenSentences } from "../model/sentences.ts";
import { byId, download, mapSlowly, onActions } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { drawingOf } from "./tree.ts";

/** Returns the function that draws the buttons, and starts a download that has been waiting for the parser. */
export function createDownloads(editor: Editor): () => void {
  const { session } = editor;
  const [conllu, svg] = ["save-conllu", "save-svg"].map(byId<HTMLButtonElement>);
  const stem = (): string => session.draft.name?.replace(/\.\w+$/, "") ?? "trees";
  let isWaiting = false;

  /** A download has every sentence, and says what it lacks. */
  function save(): Promise<boolean> {
    isWaiting = false;
    const { draft } = session;
    return editor.attempt(async () => {
      download(`${stem()}.conllu`, "text/plain", await mapSlowly(writtenSentences(draft), String));
      const gaps = draft.entries.filter((entry) => entry.stale === "all" || lacksHeads(entry.conllu)).length;
      const typed = draft.entries.flatMap(({ key }, at) => (editor.unconfirmedIn(key).length > 0 ? at + 1 : []));
      const lacks = [
        gaps > 0 && `The download has ${count(gaps, "sentence")} without a finished tree.`,
        typed.length > 0 && `The download lacks what you typed and did not confirm in sentence ${typed.join(", ")}.`,
        /\S/.test(editor.desk.box) && "The text in the box has not been added, so it is not in the download.",
      ].filter(Boolean);
      if (lacks.length > 0) editor.notice = { message: lacks.join(" ") };
    }, "Writing the download…");
  }

  onActions(document.body, {
    saveNow: save,
    saveWhenParsed() {
      if (isWaiting) return save();
      isWaiting = true;
      editor.redraw();
    },
    saveSvg() {
      const entries = session.inView.flatMap((key) => editor.entryAt(key) ?? []);
      download(`${stem()}.svg`, "image/svg+xml", [svgOf(entries.map(drawingOf)).source]);
    },
  });

  return () => {
    conllu.disabled = session.draft.entries.length === 0;
    svg.disabled = session.inView.length === 0 || session.inView.some((key) => editor.entryAt(key)?.stale === "all");
    if (isWaiting && !(session.isWorking && session.draft.entries.some(({ stale }) => stale))) void save();
    conllu.ariaBusy = String(isWaiting);
  };
}
