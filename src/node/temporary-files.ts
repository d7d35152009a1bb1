import { rmSync } from "node:fs";
import { onExit } from "signal-exit";

function ignore(): void {}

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
  const cancel = onExit(remove);
  // Node ignores this signal, so that a write past the size limit fails like any other, but signal-exit would let it
  // end the process unless it has another listener.
  process.off("SIGXFSZ", ignore).on("SIGXFSZ", ignore);
  return () => {
    remove();
    cancel();
  };
}
