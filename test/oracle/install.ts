import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
// Left to itself, npm would carry the settings of the `npm run` that started the tests into the new project.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)));

export const shell = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** Packs the package into a folder, and returns what `npm install` takes there. */
export function tarballIn(folder) {
  const [{ filename }] = JSON.parse(
    shell(root, "npm", "pack", "--json", "--ignore-scripts", "--pack-destination", folder),
  );
  return `./${filename}`;
}
