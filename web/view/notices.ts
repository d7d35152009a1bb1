// What the page tells a person, and what it asks them.
import { markup } from "../../src/render/markup.ts";
import { byId, show } from "./dom.ts";

export interface Notice {
  message: string;
  isFault?: boolean;
  retry?(): unknown;
}

const MAX_LOSSES_NAMED = 6;

/** The library's messages name options, commands and lines of its input, none of which a page has. */
export const withoutFlags = (message: string): string =>
  message
    .replace(/^<input>:\d+(?: \(.*?\))?: /, "")
    .replace(" Check the path.", "")
    .replace(/Give CoNLL-U, or words.*/, "Open a CoNLL-U file, or choose another model.")
    .split(/(?<=\.) (?=[A-Z`])/)
    .filter((sentence, at) => at === 0 || !/`\w+`|`rootward | --[a-z]/.test(sentence))
    .join(" ");

/** Only the notice of the latest step can be dismissed. The others stand for as long as what they say is true. */
export function drawNotices(standing: readonly Notice[], latest: Notice | null): void {
  const notices = latest ? [...standing, latest] : standing;
  const rows = notices.map(
    (notice, at) => markup`<div class="notice controls ${notice.isFault && "fault"}">
      <p role="alert">${withoutFlags(notice.message)}</p>
      ${notice.retry && markup`<button type="button" class="primary" value="${at}">Try again</button>`}
      ${notice === latest && markup`<button type="button" data-action="dismiss">Dismiss</button>`}
    </div>`,
  );
  show(byId("notices"), markup`${rows}`);
  byId("notices").onclick = ({ target }) => notices[Number((target as Element).getAttribute("value") ?? -1)]?.retry?.();
}

/** A question that comes while another is open is answered with no. */
export async function confirm(question: string, losses: readonly string[]): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("question");
  if (dialog.open) return false;
  const named = losses.slice(0, MAX_LOSSES_NAMED);
  if (losses.length > named.length) named.push(`${(losses.length - named.length).toLocaleString("en")} more`);
  const list =
    named.length > 0 && markup`<p>This would be lost:</p><ul>${named.map((loss) => markup`<li>${loss}</li>`)}</ul>`;
  show(byId("question-text"), markup`<h2>${question}</h2>${list}`);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "yes";
}
