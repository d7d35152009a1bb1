import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { RootwardError } from "../document/errors.ts";

/** Gives null if an app's bundler has moved this code away from the package's files, or has emptied `import.meta`. */
export function packageRoot(): string | null {
  const { url } = import.meta;
  // The source is two folders below the package's root, and dist/ one.
  const root = url && join(fileURLToPath(url), url.endsWith(".ts") ? "../../.." : "../..");
  return root && existsSync(join(root, "prebuilds", "kernels.wasm")) ? root : null;
}

/** A file that ships in the package. */
export function packagePath(...parts: string[]): string {
  const root = packageRoot();
  if (root) return join(root, ...parts);
  const problem = "Rootward cannot find its own files, as happens in a bundle.";
  const remedy = "Mark rootward as external, as with esbuild's --external:rootward or webpack's externals.";
  const other = "Without them it can only parse on one thread in WebAssembly, with a model's path or bytes.";
  throw new RootwardError("PACKAGE_MOVED", `${problem} ${remedy} ${other}`);
}
