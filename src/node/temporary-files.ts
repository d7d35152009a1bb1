import { rmSync } from "node:fs";
import { onExit } from "signal-exit";

/**
 * Sees that a file is removed if the process ends. A program that handles a signal itself, to save a checkpoint say,
 * still decides when to end. The function returned removes the file now, if it is still there.
 */
export function removeOnExit(path: string): () => void {
  function remove(): void {
    try {
      rmSync(path, { force: true });
    } catch {
      // A file that cannot be removed must not hide the error that led here.
    }
  }
  const cancel = onExit((_status, signal) => {
    remove();
    // True keeps the process alive, so that a file past the size limit is reported like any other failed write.
    return signal === "SIGXFSZ" || undefined;
  });
  return () => {
    remove();
    cancel();
  };
}
