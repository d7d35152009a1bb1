import type { DownloadProgress, LoadOptions } from "../entries/index.ts";
import type { ProgressDisplay } from "./progress.ts";
import { warn } from "./terminal.ts";

/** Runs work that may have to download a transformer. Other work does not wait for the progress bar's code to load. */
export async function showingDownloads<Result>(
  work: (controls: Required<Pick<LoadOptions, "onProgress" | "onNotice">>) => Promise<Result>,
): Promise<Result> {
  let display: Promise<ProgressDisplay> | undefined;
  function onProgress(progress: DownloadProgress): void {
    display ??= import("./progress.ts").then(({ createProgressDisplay }) => createProgressDisplay());
    void display.then(({ update }) => update(progress));
  }
  try {
    return await work({ onProgress, onNotice: warn });
  } finally {
    (await display)?.close();
  }
}
