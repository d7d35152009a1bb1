// The models on offer. A request can only choose among them by name: it never names a file.
import { UsageError } from "../document/errors.ts";
import { quote } from "../document/messages.ts";
import type { ParserInfo } from "../entries/index.ts";

export interface OfferedModel {
  name: string;
  path: string;
  info: ParserInfo["model"];
}

/** Makes `eng` and `en` one, or gives null for what is no language code. */
function languageCode(text: unknown): string | null {
  return typeof text === "string" && /^[a-z]{2,3}$/i.test(text) ? Intl.getCanonicalLocales(text)[0] : null;
}

const languageOf = ({ name, info }: OfferedModel): string | null =>
  languageCode(info.settings.language) ?? languageCode(name.split(/[-_]/)[0]);

/** By name, by a prefix of it that ends at a hyphen, or by language. The first model is the default. */
export function findModel(models: readonly OfferedModel[], wanted = ""): OfferedModel {
  // UDPipe also takes a treebank's code, such as en_ewt.
  const language = languageCode(/^([a-z]+)(?:_[a-z]+)?$/i.exec(wanted)?.[1]);
  const found =
    models.find(({ name }) => name === wanted || wanted === "") ??
    models.find(({ name }) => name.startsWith(`${wanted}-`)) ??
    // UDPipe's names end in the release of UD and a date, as in english-ewt-ud-2.15-241121.
    models.find(({ name }) => name === wanted.replace(/-ud-\d+\.\d+(?:-\d{6})?$/, "")) ??
    models.find((model) => language !== null && languageOf(model) === language);
  if (found) return found;
  const names = models.map(({ name }) => name).join(", ");
  throw new UsageError("NO_SUCH_MODEL", `There is no model ${quote(wanted)}. This server has ${names}.`);
}

export function stagesOf({ info: { readsText, columns } }: OfferedModel): string[] {
  return [...(readsText ? ["tokenizer"] : []), ...(columns.includes("upos") ? ["tagger"] : []), "parser"];
}

export const acknowledgementsOf = ({ name, info: { licence } }: OfferedModel): string[] => [
  "Parsed with Rootward",
  ...(licence ? [`Model ${name}: ${licence}`] : []),
];
