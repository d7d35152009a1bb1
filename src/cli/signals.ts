/** Resolves at Ctrl-C or SIGTERM. The default action is then back, so that a second signal ends the process. */
export function nextStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    function stop(): void {
      // The clean-up of temporary files ends the process unless it finds another listener for this same signal.
      setImmediate(() => process.off("SIGINT", stop).off("SIGTERM", stop));
      resolve();
    }
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}
