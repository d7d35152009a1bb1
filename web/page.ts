// The controls around the sentences.

import { count } from "../src/document/messages.ts";
import { withIdAndText } from "../src/document/metadata.ts";
import type { Sentence } from "../src/document/sentence.ts";
import { formatConllu } from "../src/formats/conllu-writer.ts";
import { pictureOf, svgOf } from "../src/render/trees/svg.ts";
import { startWorker } from "./client.ts";
import { createSentenceView, type Entry } from "./sentence-view.ts";

const TYPING_PAUSE_MS = 200;
/** Sentences go to the worker a few at a time, so that an edit soon overtakes a long parse. */
const PARSED_AT_ONCE = 25;
const SHOWN_AT_ONCE = 25;
/** A text area becomes sluggish with more. */
const MAX_FILE_BYTES = 2_000_000;

const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;
const [text, progress] = [byId<HTMLTextAreaElement>("text"), byId<HTMLProgressElement>("progress")];
const [status, error, list, more] = ["status", "error", "sentences", "more"].map(byId);
const orders = [...byId("order").querySelectorAll("input")];
const [saveConllu, saveSvg] = ["save-conllu", "save-svg"].map(byId<HTMLButtonElement>);

const ask = startWorker((share) => showProgress("Loading the model…", share));
let entries: Entry[] = [];
let shown = SHOWN_AT_ONCE;
let modelName = "the English model";
/** Counts the parses that were begun. Only the latest may touch the page. */
let turn = 0;

const orderIndex = (): number => orders.findIndex(({ checked }) => checked);
const currentTrees = (): Sentence[] => entries.map(({ trees }) => trees[orderIndex()] ?? trees[0]);

/** Without a share, the work is over. */
function showProgress(message: string, share?: number): void {
  status.textContent = message;
  progress.hidden = share === undefined;
  progress.value = share ?? 1;
  for (const button of [saveConllu, saveSvg]) button.disabled = share !== undefined || entries.length === 0;
}

function showError(cause: Error): void {
  error.textContent = cause.message;
  error.hidden = false;
  showProgress("");
}

function showEntries(from: number): void {
  const reparse = async (sentence: Sentence): Promise<Sentence[]> => (await ask("parse", [sentence]))[0];
  const views = entries
    .slice(from, shown)
    .map((entry) => createSentenceView(entry, { orderIndex: orderIndex(), reparse }));
  if (from === 0) list.replaceChildren(...views);
  else list.append(...views);
  more.hidden = entries.length <= shown;
}

async function parse(): Promise<void> {
  const own = ++turn;
  // An edit elsewhere leaves a sentence's pins in place.
  const wordsOf = ({ words }: Sentence): string => words.map(({ form }) => form).join("\t");
  const pins = new Map(
    entries
      .filter(({ given }) => given.words.some(({ head }) => head !== null))
      .map(({ given }) => [wordsOf(given), given.words]),
  );
  const sentences = await ask("read", text.value).catch((cause: Error) => {
    entries = [];
    showEntries(0);
    throw cause;
  });
  for (const sentence of sentences) {
    for (const { id, head } of pins.get(wordsOf(sentence)) ?? []) sentence.words[id - 1].head = head;
  }
  for (let done = 0; own === turn && (done === 0 || done < sentences.length); done += PARSED_AT_ONCE) {
    showProgress("Parsing…", done / (sentences.length || 1));
    const batch = sentences.slice(done, done + PARSED_AT_ONCE);
    const trees = await ask("parse", batch);
    if (own !== turn) return;
    if (done === 0) [entries, shown, error.hidden] = [[], SHOWN_AT_ONCE, true];
    entries.push(...batch.map((given, index) => ({ given, trees: trees[index] })));
    showEntries(done);
  }
  if (own === turn) showProgress(`Parsed ${count(entries.length, "sentence")} with ${modelName}.`);
}

async function load(model: string | Uint8Array, name: string): Promise<void> {
  turn++;
  showProgress("Loading the model…", 0);
  const { order, defaultOrder } = await ask("load", model);
  modelName = name;
  orders[1].disabled = order < 2;
  orders[defaultOrder - 1].checked = true;
  await parse();
}

async function open(file: File, isModel = file.name.endsWith(".safetensors")): Promise<void> {
  if (!isModel && file.size > MAX_FILE_BYTES) {
    throw new Error(
      `${file.name} is over the playground's limit of ${count(MAX_FILE_BYTES, "byte")}. Use rootward parse.`,
    );
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (isModel) return load(bytes, file.name);
  text.value = await ask("decode", { name: file.name, bytes });
  await parse();
}

function save(name: string, type: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let typing: ReturnType<typeof setTimeout> | undefined;
text.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(() => parse().catch(showError), TYPING_PAUSE_MS);
});
byId("order").addEventListener("change", () => {
  for (const entry of entries) entry.before = undefined;
  showEntries(0);
});
more.addEventListener("click", () => {
  shown += SHOWN_AT_ONCE;
  showEntries(list.childElementCount);
});
for (const picker of ["text-file", "model-file"].map(byId<HTMLInputElement>)) {
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) open(picker.files[0], picker.id === "model-file").catch(showError);
    picker.value = "";
  });
}
for (const type of ["dragover", "dragleave", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") open(event.dataTransfer.files[0]).catch(showError);
  });
}
saveConllu.addEventListener("click", () => {
  save(
    "trees.conllu",
    "text/plain",
    currentTrees()
      .map((tree, index) => formatConllu(withIdAndText(tree, index + 1)))
      .join(""),
  );
});
saveSvg.addEventListener("click", () =>
  save("trees.svg", "image/svg+xml", svgOf(currentTrees().map(pictureOf)).source),
);

load(new URL("models/english.safetensors", location.href).href, modelName).catch(showError);
