import { MATCH_FORMATS, type MatchFormat } from "../../render/matches/formats.ts";
import { formatAskedFor } from "../output.ts";

export { MATCH_FORMATS, type MatchFormat };

/** The format that `to` or the output's name asks of a search. A .txt file is for reading, like a terminal. */
export const matchFormatAskedFor = (options: { to?: MatchFormat; output?: string }): MatchFormat | undefined =>
  formatAskedFor(options, MATCH_FORMATS) ?? (/\.txt(?:\.gz)?$/i.test(options.output ?? "") ? "kwic" : undefined);
