// Messages, which stand at the top of the window until they are dismissed.
import { markup } from "../../src/render/markup.ts";
import { byId, fragmentOf } from "./dom.ts";

export interface NoticeOptions {
  /** A later message on the same topic takes this one's place. */
  topic?: string;
  isFault?: boolean;
  action?: { label: string; run(): void };
}

/** The library's messages name options, commands and lines of its input, none of which a page has. */
export const withoutFlags = (message: string): string =>
  message
    .replace(/^<input>:\d+(?: \(.*?\))?: /, "")
    .replace(" Check the path.", "")
    .replace(/Give CoNLL-U, or words.*/, "Open a CoNLL-U file, or choose another model.")
    .split(/(?<=\.) (?=[A-Z`])/)
    .filter((sentence, at) => at === 0 || !/`\w+`|`rootward | --[a-z]/.test(sentence))
    .join(" ");

const shown = new Map<string, Element>();

export function dismiss(topic: string): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

export function notify(message: string, { topic = message, isFault = true, action }: NoticeOptions = {}): void {
  const notice = fragmentOf(markup`<div class="notice ${isFault && "fault"}">
    <p role="alert">${withoutFlags(message)}</p>
    ${action && markup`<button type="button" class="primary">${action.label}</button>`}
    <button type="button">Dismiss</button>
  </div>`).firstElementChild as Element;
  notice.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    dismiss(topic);
    if (target.matches(".primary")) action?.run();
  });
  dismiss(topic);
  shown.set(topic, notice);
  byId("notices").append(notice);
}
