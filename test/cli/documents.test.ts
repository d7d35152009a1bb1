// Files of several formats, through the commands and the server.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../node/scratch.ts";
import { startServer } from "../server/start.ts";
import { rootward } from "./run.ts";

const valuesOf = (key, conllu) => conllu.match(RegExp(`(?<=^# (?:${key}) = ).*`, "gm"));

test("a folder's files are read by their endings, and named alike by parse and corpus", async () => {
  const path = scratch();
  mkdirSync(path("in/sub"), { recursive: true });
  const files = {
    "a.md": "It *rains*.\n".repeat(3),
    "b.csv": "Id;Text\n7;It snows.\n8;It hails.\n",
    "sub/c.html": "<nav>Home</nav><p>It <b>thaws</b>.",
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(path(`in/${name}`), content);
  const flags = ["--model", "en", "--skip-elements", "nav"];
  const inShards = ["--out", path("out"), "--shard-bytes", "5", "--threads", "1"];
  const submitted = await rootward(["corpus", "submit", path("in"), ...inShards, ...flags]);
  expect(submitted.status).toBe(0);
  const joined = Object.keys(files)
    .map((name) => readFileSync(path(`out/${name}.conllu`), "utf8"))
    .join("");

  writeFileSync(path("in/style.css"), "p { color: red }");
  writeFileSync(path("in/paper.pdf"), "%PDF-1.7\n");
  const { stderr } = await rootward(["parse", path("in"), "-o", path("in/all.conllu"), ...flags]);
  expect(stderr).toMatch(/Passed over 1 file .*style.css[\s\S]*paper.pdf is a PDF/);
  for (const output of [joined, readFileSync(path("in/all.conllu"), "utf8")]) {
    expect(valuesOf("newdoc id|meta::source_file|text", output).join("|")).toBe(
      "a.md|It rains.|It rains.|It rains.|7|b.csv|It snows.|8|b.csv|It hails.|sub/c.html|It thaws.",
    );
  }
});

test("--from text reads markup as prose", async () => {
  const path = scratch({ "a.html": "<p>Hi</p>" });
  const { status } = await rootward(["parse", path("a.html"), "--from", "text", "-o", path("out.conllu")]);
  expect(status).toBe(0);
  expect(readFileSync(path("out.conllu"), "utf8")).toContain("<p>");
});

test("parse keeps the further columns of CoNLL-U Plus", async () => {
  const path = scratch({ "a.conllup": "# global.columns = FORM NE\nAnn\tPER\nleft\tO\n" });
  const { stdout } = await rootward(["parse", path("a.conllup")]);
  expect(stdout).toMatch(/^# global.columns = ID FORM .* MISC NE\n[\s\S]*\tnsubj\t_\t_\tPER\n.*\troot\t_\t_\tO\n/);
});

test("the server reads markup in short and long requests, and refuses what is malformed", async () => {
  const { url, stop } = await startServer(["--model", "en"]);
  onTestFinished(stop);
  const post = async (body) => (await fetch(`${url}/parse`, { method: "POST", body: JSON.stringify(body) })).json();
  for (const padding of ["", `<!-- ${"x".repeat(20_000)} -->`]) {
    const text = `${padding}<nav>Home</nav><p>It <b>rains</b> {x}.`;
    const skip = [[text.indexOf("{"), text.length - 1]];
    const { sentences } = await post({ text, from: "html", skipElements: ["nav"], skip });
    const words = sentences.flatMap((sentence) => sentence.words);
    expect(words.map(({ start, end }) => text.slice(start, end))).toEqual(["It", "rains", "."]);
  }
  expect((await post({ text: "<a>", from: "xml" })).error.code).toBe("XML_SYNTAX");
});
