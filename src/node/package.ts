import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { RootwardError } from "../document/errors.ts";

/** A file that ships in the package. */
export function packagePath(...parts: string[]): string {
  // An application's bundler may have moved this code away from those files, and may have emptied `import.meta`.
  const { url } = import.meta;
  // The source is two folders below the package's root, and dist/ one.
  const root = url && join(fileURLToPath(url), url.endsWith(".ts") ? "../../.." : "../..");
  if (root && existsSync(join(root, "prebuilds"))) return join(root, ...parts);
  const remedy = "Mark rootward as external, as with esbuild's --external:rootward or webpack's externals.";
  throw new RootwardError("PACKAGE_MOVED", `Rootward cannot find its own files, as happens in a bundle. ${remedy}`);
}
