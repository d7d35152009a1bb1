// CoreNLP, which is under the GPL, is only ever run as a separate program to compare with.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const VERSION = "4.5.10";

/** The arguments of `java` that run Semgrex.java. The first call fetches CoreNLP with Maven. */
export function semgrexArguments(): string[] {
  const folder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "rootward", "corenlp");
  const jar = join(folder, `stanford-corenlp-${VERSION}.jar`);
  if (!existsSync(jar)) {
    const artifact = `-Dartifact=edu.stanford.nlp:stanford-corenlp:${VERSION}`;
    execFileSync("mvn", ["--quiet", "--batch-mode", "dependency:copy", artifact, `-DoutputDirectory=${folder}`]);
  }
  execFileSync("javac", ["-cp", jar, "-d", folder, fileURLToPath(new URL("Semgrex.java", import.meta.url))]);
  return ["-cp", jar + delimiter + folder, "Semgrex"];
}
