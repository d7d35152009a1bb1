// Keeps the work in the browser's IndexedDB. The latest tab to open owns it, and the database itself refuses the writes
// of any other. A Web Lock could not do that, and does not exist on a page that is served over plain HTTP.
import { READY } from "./client.ts";
import { savedByFirstRelease } from "./model/legacy.ts";
import { changedKeys, type Records, recordsOf, type Saved, savedIn } from "./model/records.ts";

/** `save` writes what has changed, all or nothing, along with whatever an earlier write failed to store. */
export type Store = { saved: Saved | null; save(state: Saved): Promise<undefined> };

const resultOf = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** No two records on the shelf `turns` may have the same value. */
function openDatabase(name: string, shelves: string[]): Promise<IDBDatabase> {
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => {
    for (const shelf of shelves.map((own) => opening.result.createObjectStore(own)))
      if (shelf.name === "turns") shelf.createIndex("turn", "", { unique: true });
  };
  return resultOf(opening);
}

async function recordsOn(shelf: IDBObjectStore): Promise<Records> {
  const [keys, values] = await Promise.all([resultOf(shelf.getAllKeys()), resultOf(shelf.getAll())]);
  return new Map(keys.map((key, at) => [key as string | number, values[at]]));
}

async function readFirstRelease(name: string): Promise<Saved | null> {
  const database = await openDatabase(name, ["draft", "settings"]);
  const read = (shelf: string): Promise<Records> => recordsOn(database.transaction(shelf).objectStore(shelf));
  const [records, model] = [await read("draft"), (await read("settings")).get("model")];
  database.close();
  const ready = READY.find((own) => `${own.name}.safetensors` === model);
  return savedByFirstRelease(records, model instanceof File ? model : (ready?.code ?? null));
}

export async function openStore(name: string, onTakenOver: () => void): Promise<Store> {
  const database = await openDatabase(`${name} 2`, ["records", "turns"]);
  const begin = (): [IDBTransaction, IDBObjectStore, IDBObjectStore] => {
    const transaction = database.transaction(["records", "turns"], "readwrite");
    return [transaction, transaction.objectStore("records"), transaction.objectStore("turns")];
  };

  // A tab takes the next turn in the transaction in which it reads, so it sees every write of the turns before.
  const [, shelf, turns] = begin();
  turns.delete("next");
  const turn = await resultOf(turns.count());
  // The first release's page listens on this channel too, and stops saving at any message.
  const tabs = new BroadcastChannel(name);
  tabs.onmessage = ({ data }) => data > turn && onTakenOver();
  turns.add(turn, turn);
  let written = await recordsOn(shelf);
  tabs.postMessage(turn);
  let isFirst = written.size === 0;

  /** This has, for each record that is not known to be stored, the number of the write in which it last changed. */
  const unstored = new Map<string | number, number>();
  let writes = 0;
  return {
    saved: isFirst ? await readFirstRelease(name) : savedIn(written),
    async save(state) {
      const [records, own] = [recordsOf(state), ++writes];
      for (const key of changedKeys(written, records)) unstored.set(key, own);
      written = records;
      const [transaction, shelf, turns] = begin();
      try {
        for (const key of unstored.keys()) records.has(key) ? shelf.put(records.get(key), key) : shelf.delete(key);
      } catch (error) {
        transaction.abort();
        throw error;
      }
      // This fails if another tab has taken the next turn. Firefox then undoes the write only if it is the last request.
      const claim = turns.put(turn + 1, "next");
      claim.onerror = () => claim.error?.name === "ConstraintError" && onTakenOver();
      // Left to commit by itself, a transaction is lost if the page is closed first.
      transaction.commit();
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onerror = transaction.onabort = ({ target }) => reject((target as IDBRequest).error ?? Error());
      });
      for (const [key, write] of unstored) if (write <= own) unstored.delete(key);
      if (isFirst) indexedDB.deleteDatabase(name);
      isFirst = false;
    },
  };
}
