// The choice of model: a ready language, or a file.
import { markup } from "../../src/render/markup.ts";
import type { Ask } from "../client.ts";
import { reconsidered } from "../model/draft.ts";
import type { Engine, Session } from "../model/session.ts";
import type { ModelChoice } from "../storage.ts";
import { byId, show } from "./dom.ts";
import { dismiss, notify } from "./notices.ts";

/** The files in the package's `models/` folder, which the build lists. */
declare const MODEL_FILES: string[];

const DEFAULT_MODEL = "english.safetensors";
/** Typing is split once it pauses, so that pins are not handed through every half-typed word. */
const TYPING_PAUSE_MS = 150;

export interface Models {
  /** The share of a model that has come, while one is loading. */
  loading: number | null;
  /** The name of the model in use. */
  name: string | null;
  /** Loads the model that was in use last time. Nothing is parsed again for its sake. */
  restore(choice: ModelChoice | undefined): void;
  choose(choice: ModelChoice): void;
}

const nameOf = (choice: ModelChoice): string =>
  typeof choice === "string"
    ? choice.replace(/\.safetensors$/, "").replace(/^./, (initial) => initial.toUpperCase())
    : choice.name;

export function createModels(ask: Ask, session: Session, onChosen: (choice: ModelChoice) => void): Models {
  const menu = byId<HTMLSelectElement>("model");
  const order = byId<HTMLSelectElement>("order");
  let inUse: ModelChoice | null = null;
  let ownFile: File | null = null;
  let turn = 0;

  function showMenu(choice: ModelChoice | null): void {
    const options = MODEL_FILES.map((file) => markup`<option value="${file}">${nameOf(file)}</option>`);
    show(menu, markup`${options}${ownFile !== null && markup`<option value="file">${ownFile.name}</option>`}`);
    menu.value = choice instanceof File ? "file" : (choice ?? "");
  }

  const newEngine = (): Engine => ({
    async split(texts) {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      return ask("split", texts);
    },
    parse: (requests, wanted) => ask("parse", requests, wanted),
  });

  async function load(choice: ModelChoice, isChange: boolean): Promise<void> {
    const own = ++turn;
    models.loading = 0;
    dismiss("model");
    showMenu(choice);
    session.resume(null);
    try {
      const info = await ask("load", choice instanceof File ? choice : new URL(`models/${choice}`, location.href).href);
      if (own !== turn) return;
      [inUse, models.name, ownFile] = [choice, nameOf(choice), choice instanceof File ? choice : ownFile];
      order.disabled = info.order < 2;
      dismiss("parser");
      if (isChange) {
        session.change(reconsidered(session.draft, { order: info.defaultOrder, splitsAgain: info.readsText }));
        onChosen(choice);
      }
    } catch (error) {
      if (own !== turn) return;
      const retry = typeof choice === "string" ? { label: "Try again", run: () => load(choice, isChange) } : undefined;
      const outcome = inUse ? `${models.name} stays in use.` : "The document can still be edited and downloaded.";
      const problem = `${nameOf(choice)} could not be loaded. ${(error as Error).message} ${outcome}`;
      notify(problem, { topic: "model", action: retry });
    }
    models.loading = null;
    showMenu(inUse);
    session.resume(inUse ? newEngine() : null);
  }

  const models: Models = {
    loading: null,
    name: null,
    restore: (choice) =>
      void load(choice instanceof File || (choice && MODEL_FILES.includes(choice)) ? choice : DEFAULT_MODEL, false),
    choose: (choice) => void load(choice, true),
  };
  menu.addEventListener("change", () => models.choose(menu.value === "file" ? (ownFile as File) : menu.value));
  order.addEventListener("change", () =>
    session.change(reconsidered(session.draft, { order: order.value === "2" ? 2 : 1 })),
  );
  return models;
}
