/** Resolves at Ctrl-C or SIGTERM. The default action is then back, so that a second signal ends the process. */
export function nextStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    function stop(): void {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    }
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}
