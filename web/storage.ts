// Keeps the draft and the choice of model in the browser's IndexedDB.
import type { Draft } from "./model/draft.ts";
import { changedRecords, draftFrom, type Records, recordsOf } from "./model/records.ts";

/** A ready model's file name, or a file that the user opened. */
export type ModelChoice = string | File;

export interface Store {
  draft: Draft | null;
  model: ModelChoice | undefined;
  /** Writes what has changed, all or nothing. */
  save(draft: Draft): Promise<void>;
  saveModel(model: ModelChoice): Promise<void>;
}

const resultOf = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

export async function openStore(name: string): Promise<Store> {
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => {
    for (const shelf of ["draft", "settings"]) opening.result.createObjectStore(shelf);
  };
  const database = await resultOf(opening);

  const reading = database.transaction(["draft", "settings"]);
  const [keys, values, model] = await Promise.all([
    resultOf(reading.objectStore("draft").getAllKeys()),
    resultOf(reading.objectStore("draft").getAll()),
    resultOf(reading.objectStore("settings").get("model")),
  ]);
  /** Null after a write has failed, when the next must replace everything. */
  let stored: Records | null = new Map(keys.map((key, at) => [key as string | number, values[at]]));

  function write(shelfName: string, changes: Records, replacesAll = false): Promise<void> {
    const transaction = database.transaction(shelfName, "readwrite");
    const shelf = transaction.objectStore(shelfName);
    if (replacesAll) shelf.clear();
    for (const [key, value] of changes) {
      if (value === undefined) shelf.delete(key);
      else shelf.put(value, key);
    }
    // Left to commit by itself, a transaction is lost if the page is closed first.
    transaction.commit();
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve();
      transaction.onabort = () => reject(transaction.error);
    });
  }

  return {
    draft: draftFrom(stored),
    model,
    async save(draft) {
      const [before, after] = [stored, recordsOf(draft)];
      stored = after;
      try {
        await write("draft", changedRecords(before ?? new Map(), after), before === null);
      } catch (error) {
        stored = null;
        throw error;
      }
    },
    saveModel: async (choice) => write("settings", new Map([["model", choice]])),
  };
}
