// What `onError: "keep"` makes of a sentence that cannot be read or parsed: all its content, a mark and a flat tree.
import { TEXT_COMMENT } from "./comments.ts";
import { RootwardError, UsageError } from "./errors.ts";
import { type Sentence, type SourceLine, sentenceOf, type Word } from "./sentence.ts";
import { withPlainSpaces } from "./white-space.ts";

export const ERROR_POLICIES = ["stop", "keep"] as const;
export type ErrorPolicy = (typeof ERROR_POLICIES)[number];

export const ERROR_COMMENT = /^#\s*parse_error\s*=/;

export const UNREAD_COMMENT = /^#\s*unread_line\s*=/;

/** Whether the fault lies in one sentence's data, as opposed to the options or a bug. */
export const isBadData = (error: unknown): error is RootwardError =>
  error instanceof RootwardError && !(error instanceof UsageError);

/** The sentence with a flat tree and a mark of the error. The heads and labels that it had move to MISC. */
export function passedOver(sentence: Sentence, { code, message }: RootwardError): Sentence {
  const words = sentence.words.map(
    ({ confidence: _confidence, ...word }): Word => ({
      ...word,
      upos: word.upos ?? "X",
      head: word.id === 1 ? 0 : 1,
      deprel: word.id === 1 ? "root" : "dep",
      misc: [
        ...word.misc,
        ...(word.head === null ? [] : [`GivenHead=${word.head}`]),
        ...(word.deprel === null ? [] : [`GivenDeprel=${word.deprel}`]),
      ],
    }),
  );
  const comments = [...sentence.comments.filter((line) => !ERROR_COMMENT.test(line)), `# parse_error = ${code}`];
  return { ...sentence, words, comments, error: message };
}

/** The sentences that `read` finds in the lines. With `keep`, lines that it refuses become one sentence's comments. */
export function readOrPassOver<Item>(
  lines: readonly string[],
  source: SourceLine,
  onError: ErrorPolicy | undefined,
  read: () => Iterable<Item>,
): Iterable<Item | Sentence> {
  if (onError !== "keep") return read();
  try {
    return [...read()];
  } catch (error) {
    if (!isBadData(error)) throw error;
    // The words are only a guess, so a `# text` line that might contradict them is kept as an unread line.
    const isKept = (line: string): boolean => line.startsWith("#") && !TEXT_COMMENT.test(line);
    const forms = lines.flatMap((line) => withPlainSpaces(/^ *\d+[\t ]+([^\t ]+)/.exec(line)?.[1] ?? "").trim() || []);
    const comments = lines.map((line) => (isKept(line) ? line : `# unread_line = ${line}`));
    return [passedOver({ ...sentenceOf(forms.length > 0 ? forms : ["_"]), comments, source }, error)];
  }
}
