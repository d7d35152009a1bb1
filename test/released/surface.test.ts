// Every public name, option and flag that has been released. A new one is added to the list; none is ever taken off.
import { readFileSync } from "node:fs";
import ts from "typescript";
import { expect, test } from "vitest";
import { packagePath } from "../../src/node/package.ts";
import { run } from "../cli/run.ts";

function flagsOf(...command) {
  const help = run([...command, "--help"]).stdout;
  const [, options = "", commands = ""] = help.split(/^(?:Options|Commands):$/m);
  const flags = options
    .split(/\n {2}(?=-)/)
    .slice(1)
    .flatMap((entry) => {
      const flag = /^\S.*?(?= {2}|$)/m.exec(entry)[0];
      const choices = /choices:([^)]*)\)/.exec(entry)?.[1].match(/(?<=")[\w-]+(?=")/g) ?? [];
      return [flag, ...choices.map((choice) => `${flag.split(" ")[0]} ${choice}`)];
    });
  const names = (commands.match(/(?<=^ {2})\w+/gm) ?? []).filter((name) => name !== "help");
  return [
    ...flags.map((flag) => ["rootward", ...command, flag].join(" ")),
    ...names.flatMap((name) => flagsOf(...command, name)),
  ];
}

/** Each export's signature, and the members of every type of ours that it takes or gives. */
function declarations() {
  const { exports } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const entries = Object.values(exports).flatMap((target) =>
    typeof target === "string" ? target : Object.values(target),
  );
  const files = entries.filter((file) => file.endsWith(".js")).map((file) => packagePath(file.replace(/js$/, "d.ts")));
  const program = ts.createProgram(files, { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const isOurs = (symbol) => symbol.declarations?.some((node) => node.getSourceFile().fileName.includes("/dist/"));
  function* membersOf(path, type, depth) {
    for (const signature of type.getCallSignatures()) {
      for (const [place, parameter] of signature.parameters.entries()) {
        const mark = checker.isOptionalParameter(parameter.valueDeclaration) ? "?" : "";
        yield `${path}(#${place + 1}${mark})`;
        if (/options|controls/.test(parameter.name))
          yield* membersOf(`${path}(#${place + 1})`, checker.getTypeOfSymbol(parameter).getNonNullableType(), 2);
      }
    }
    for (const member of depth < 3 ? type.getProperties().filter(isOurs) : []) {
      yield `${path}.${member.name}${member.flags & ts.SymbolFlags.Optional ? "?" : ""}`;
      yield* membersOf(`${path}.${member.name}`, checker.getTypeOfSymbol(member).getNonNullableType(), depth + 1);
    }
  }
  return files.flatMap((file) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).flatMap((alias) => {
      const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
      const isValue = symbol.flags & ts.SymbolFlags.Function;
      const path = `${/(\w+)\.d\.ts$/.exec(file)[1]}: ${alias.name}`;
      return [
        path,
        ...membersOf(path, isValue ? checker.getTypeOfSymbol(symbol) : checker.getDeclaredTypeOfSymbol(symbol), 1),
      ];
    }),
  );
}

test("the public surface is the recorded one", async () => {
  const lines = declarations();
  // The browser's entry is listed only where it differs.
  const own = lines.filter((line) => !(line.startsWith("browser") && lines.includes(line.replace("browser", "index"))));
  const missing = lines.filter((line) => line.startsWith("index") && !lines.includes(line.replace("index", "browser")));
  const surface = [...own.sort(), ...missing.map((line) => `not in a browser: ${line}`), ...flagsOf()];
  await expect(`${surface.join("\n")}\n`).toMatchFileSnapshot("surface.txt");
});
