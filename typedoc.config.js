// `npm run docs:api` writes the API reference into api/, with a page for each path that a user can import.
import { readFileSync } from "node:fs";
import { Converter } from "typedoc";

const manifest = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));

const subpaths = Object.keys(manifest.exports).flatMap((path) => /^\.\/(\w+)$/.exec(path)?.[1] ?? []);
const sourceOf = (name) => (name === "server" ? "src/server/server.ts" : `src/entries/${name}.ts`);

/** TypeDoc names a module after its source file, but a reader knows it by its import path. */
function nameModulesByImport({ converter }) {
  converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const module of project.children) {
      const subpath = module.name.split("/")[1];
      module.name = subpath ? `rootward/${subpath}` : "rootward";
    }
  });
}

export default {
  entryPoints: ["index", ...subpaths].map(sourceOf),
  plugin: [nameModulesByImport],
  out: "api",
  readme: "none",
  excludeExternals: true,
  disableSources: true,
  skipErrorChecking: true,
  validation: { notExported: false },
};
