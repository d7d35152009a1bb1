import { endingOf, formatNamedBy } from "../../io/endings.ts";
import { MATCH_FORMATS, type MatchFormat } from "../../render/matches/formats.ts";

export { MATCH_FORMATS, type MatchFormat };

/** The format that an output file is named after. A .txt file is for reading, like a terminal. */
export const matchFormatNamedBy = (file: string): MatchFormat | undefined =>
  formatNamedBy(file.replace(/\.txt(?=$|\.gz$)/i, ".kwic"), MATCH_FORMATS);

/** Whether the file's name promises a format that a search does not write, as hits.xlsx does. */
export const hasOtherEnding = (file: string): boolean => endingOf(file) !== "" && !matchFormatNamedBy(file);
