// A line for each match, with the pattern's first word in the middle and as much of its sentence as fits.
import stringWidth from "string-width";
import { sentenceId } from "../../document/comments.ts";
import { NO_SPACE_AFTER, surfaceTokens } from "../../document/metadata.ts";
import { isolated, shown } from "../trees/layout.ts";
import type { Hit, MatchReport } from "./report.ts";

/** The columns left for the file and the sentence's id, at the end of a line. */
const PLACE_WIDTH = 30;
const MIN_SIDE_WIDTH = 20;
const COLUMNS_OF_A_FILE = 130;

/** As many of the tokens as fit, with an ellipsis in place of the rest. */
function fitted(tokens: readonly string[], width: number): { kept: string[]; padding: string } {
  const kept: string[] = [];
  let room = width;
  for (const token of tokens) {
    const own = stringWidth(token);
    const fits = own < room;
    kept.push(fits ? token : "…");
    room -= fits ? own : 1;
    if (!fits) break;
  }
  return { kept, padding: " ".repeat(room) };
}

/** `columns` is the width of a terminal, in which a long place loses its beginning so that no line wraps. */
export function concordance(color: boolean, columns: number | undefined): MatchReport<string> {
  const side = Math.max(MIN_SIDE_WIDTH, Math.floor(((columns ?? COLUMNS_OF_A_FILE) - PLACE_WIDTH) / 2));
  const paint = (style: string, text: string): string => (color ? `\x1b[${style}m${text}\x1b[0m` : text);
  const marked = (style: string, text: string): string => (color ? paint(style, text) : `[${text}]`);

  function describe({ sentence, match, file }: Hit): string {
    let middle = 0;
    const tokens = surfaceTokens(sentence).map((token, place) => {
      const [first, last] = "id" in token ? [token.id, token.id] : [token.first, token.last];
      const holds = ({ id }: { id: number }): boolean => first <= id && id <= last;
      const [form, space] = [shown(token.form), token.misc.includes(NO_SPACE_AFTER) ? "" : " "];
      if (holds(match.word)) middle = place;
      return (match.matched.some(holds) ? marked(holds(match.word) ? "1;36" : "1", form) : form) + space;
    });
    const left = fitted(tokens.slice(0, middle).reverse(), side);
    const right = fitted(tokens.slice(middle + 1), Math.max(1, side - stringWidth(tokens[middle])));
    const text = isolated([...left.kept.reverse(), tokens[middle], ...right.kept].join(""));
    const place = shown(`${file.split(/[/\\]/).at(-1)} ${sentenceId(sentence) ?? sentence.source?.line ?? ""}`);
    const fitting = columns && place.length > PLACE_WIDTH - 2 ? `…${place.slice(3 - PLACE_WIDTH)}` : place;
    return `${left.padding}${text}${right.padding}  ${paint("2", fitting)}\n`;
  }

  return { describe, write: (lines) => lines.join("") };
}
