// Checks that each folder of src/ imports only from the folders before it, that Node stays at the edges, and
// that the commands and the server go through the public entries.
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

/** What is wrong with an import, if anything. `file` is relative to the source folder. */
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

function* faults(root, file) {
  if (layerOf(file) < 0) {
    yield `${join(root, file)}: in no layer. Move it, or add its folder to scripts/check-layers.js.`;
    return;
  }
  const source = readFileSync(join(root, file), "utf8");
  for (const { fileName: specifier, pos } of ts.preProcessFile(source).importedFiles) {
    const problem = fault(file, specifier);
    const line = source.slice(0, pos).split("\n").length;
    if (problem) yield `${join(root, file)}:${line}: imports ${specifier}, ${problem}.`;
  }
}

const root = process.argv[2] ?? fileURLToPath(new URL("../src", import.meta.url));
const files = readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".ts"));
const problems = files.sort().flatMap((file) => [...faults(root, file)]);
for (const problem of problems) console.error(problem);
if (problems.length > 0) process.exitCode = 1;
else console.log(`The imports of ${files.length} files follow the layers.`);
