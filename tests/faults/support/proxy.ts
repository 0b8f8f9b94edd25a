import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** A network between two parties on loopback, which a test can break. */
export async function startProxy(url: string) {
  const sockets = new Set<Socket>();
  let target: string | undefined = url;
  let trap: { text: string; how: "end" | "resetAndDestroy" } | undefined;

  const server = createServer((near) => {
    if (!target) return void near.resetAndDestroy();
    const far = connect(Number(new URL(target).port), "127.0.0.1");
    for (const socket of [near, far]) {
      sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)));
    }
    near.on("close", () => far.destroy()).pipe(far);
    far.on("close", () => near.end());
    far.on("data", (chunk) => {
      const at = trap ? chunk.indexOf(trap.text) : -1;
      if (at < 0) return void near.write(chunk);
      const { how } = trap!;
      trap = undefined;
      far.pause();
      near.write(chunk.subarray(0, at), () => near[how]());
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  function cut() {
    target = undefined;
    for (const socket of sockets) socket.destroy();
  }
  onTestFinished(() => {
    server.close();
    cut();
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** Drops every connection, and each new one. */
    cut,
    mend(to = url) {
      target = to;
    },
    /** Passes on the next answer that holds this text only as far as the text, then closes or resets its connection. */
    cutBefore(text: string, how: "end" | "resetAndDestroy") {
      trap = { text, how };
    },
  };
}
