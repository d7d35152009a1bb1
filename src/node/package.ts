import { join } from "node:path";
import { fileURLToPath } from "node:url";

// The source is two folders below the package's root, and the bundle one.
const UP_TO_ROOT = import.meta.url.endsWith(".ts") ? "../.." : "..";

/** A file that ships in the package. */
export function packagePath(...parts: string[]): string {
  return join(fileURLToPath(new URL(UP_TO_ROOT, import.meta.url)), ...parts);
}
