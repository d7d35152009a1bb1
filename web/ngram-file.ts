// The build puts this in the place of src/node/languages/ngram-file.ts. The table is fetched when text first needs it.

const PATIENCE_MS = 30_000;

let file: { stored: unknown; records: Uint8Array } | undefined;

export const readNgramFile = (): typeof file => file;

/** Says whether the table has come. Without it, text can still be parsed in a language that was chosen. */
export async function fetchNgramFile(name: string): Promise<boolean> {
  file ??= await fetch(name, { signal: AbortSignal.timeout(PATIENCE_MS) })
    .then((response) => response.json())
    .then((stored) => ({ stored, records: Uint8Array.from(atob(stored.records), (byte) => byte.charCodeAt(0)) }))
    .catch(() => undefined);
  return file !== undefined;
}
