// Checks that each folder of src/ imports only from the folders before it, that Node stays at the edges,
// that the commands and the server go through the public entries, and that no imports form a circle.
// Usage: node scripts/check-layers.js [SOURCE_FOLDER]
import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

/** Folders of one layer may not import each other. */
const LAYERS = [
  ["document"],
  ["trees"],
  ["io"],
  ["formats"],
  ["decode"],
  ["evaluate"],
  ["render"],
  ["nn"],
  ["text"],
  ["models"],
  ["pipeline"],
  ["treebank"],
  ["train"],
  ["node", "browser"],
  ["corpus"],
  ["entries"],
  ["server"],
  ["cli"],
];

const folderOf = (path) => path.split(sep)[0];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));

const THIN_CALLERS = ["server", "cli"];

/** Beside the public entries, a caller needs files and threads, and the plain data and errors. */
const isOpenToCallers = (path) =>
  ["entries", "node", "document"].includes(folderOf(path)) || path === join("server", "server.ts");

function mayUseNode(file) {
  return (
    ["node", "corpus", "server", "cli"].includes(folderOf(file)) ||
    (folderOf(file) === "entries" && !/browser/.test(file))
  );
}

/** Says what is wrong with an import, if anything. `file` is relative to the source folder. */
function fault(file, specifier) {
  if (isBuiltin(specifier))
    return mayUseNode(file) ? undefined : "which only node/, corpus/, server/, cli/ and Node entries may";
  if (!specifier.startsWith(".")) return undefined;
  const target = join(dirname(file), specifier);
  if (folderOf(target) === folderOf(file) || folderOf(target) === "..") return undefined;
  if (layerOf(target) >= layerOf(file)) return `but ${folderOf(target)}/ does not come before ${folderOf(file)}/`;
  if (!THIN_CALLERS.includes(folderOf(file)) || isOpenToCallers(target)) return undefined;
  return `but ${folderOf(file)}/ may call only the public entries, node/ and document/`;
}

/** Lists a file's imports, including those of types and those that are made on demand. */
function importsOf(path) {
  const source = readFileSync(path, "utf8");
  const lineAt = (position) => source.slice(0, position).split("\n").length;
  return ts
    .preProcessFile(source)
    .importedFiles.map(({ fileName, pos }) => ({ specifier: fileName, line: lineAt(pos) }));
}

/** Yields a circle for each import that leads back to a file whose own imports are still being followed. */
function* circlesIn(imports) {
  const visited = new Set();
  function* follow(file, trail) {
    if (trail.includes(file)) yield [...trail.slice(trail.indexOf(file)), file];
    if (visited.has(file) || !imports.has(file)) return;
    visited.add(file);
    const own = imports.get(file).filter(({ specifier }) => specifier.startsWith("."));
    for (const target of new Set(own.map(({ specifier }) => join(dirname(file), specifier))))
      yield* follow(target, [...trail, file]);
  }
  for (const file of imports.keys()) yield* follow(file, []);
}

function* faults(root, file, imports) {
  if (layerOf(file) < 0) {
    yield `${join(root, file)}: in no layer. Move it, or add its folder to scripts/check-layers.js.`;
    return;
  }
  for (const { specifier, line } of imports) {
    const problem = fault(file, specifier);
    if (problem) yield `${join(root, file)}:${line}: imports ${specifier}, ${problem}.`;
  }
}

const root = process.argv[2] ?? fileURLToPath(new URL("../src", import.meta.url));
const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".ts"));
const imports = new Map(files.sort().map((file) => [file, importsOf(join(root, file))]));
const problems = files.flatMap((file) => [...faults(root, file, imports.get(file))]);
for (const circle of circlesIn(imports))
  problems.push(`These imports form a circle: ${circle.join(" → ")}. Move what the files share to a file of its own.`);
for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
else console.log(`The imports of ${files.length} files follow the layers and form no circle.`);
