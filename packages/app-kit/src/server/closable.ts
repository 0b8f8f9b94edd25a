export type Defer = (close: () => unknown) => void;

/** Adds a `close` that ends what was deferred, last first. It also runs if the assembly fails. */
export async function closable<Parts>(assemble: (defer: Defer) => Promise<Parts>) {
  const opened: Array<() => unknown> = [];
  let closed: Promise<void> | undefined;
  async function closeAll() {
    for (const close of opened) await close();
  }
  try {
    return { ...(await assemble((close) => opened.unshift(close))), close: () => (closed ??= closeAll()) };
  } catch (error) {
    await closeAll();
    throw error;
  }
}
