/** Calls it once. Under npm the signal comes twice, and the second must not cut the first one's work short. */
export function onStopSignal(stop: () => void): void {
  let isStopping = false;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.on(signal, () => {
      if (!isStopping) stop();
      isStopping = true;
    });
  }
}

/** Ctrl-C closes the server and ends the process. */
export const stopOnSignal = (close: () => Promise<unknown>) => onStopSignal(() => close().then(() => process.exit()));
