import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";

/** Gives each request, and each WebSocket, to the next of these ports on loopback. The list may change meanwhile. */
export async function startBalancer(ports: number[]) {
  const host = "127.0.0.1";
  let turn = 0;
  const next = () => ports[turn++ % ports.length];

  const server = createServer((req, res) => {
    const { method, url: path, headers } = req;
    const onward = request({ host, port: next(), method, path, headers, agent: false }, (answer) => {
      res.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      answer.on("error", () => res.destroy()).pipe(res);
    });
    onward.on("error", () => (res.headersSent ? res.destroy() : res.writeHead(502).end()));
    res.on("close", () => onward.destroy());
    req.pipe(onward);
  });
  server.on("upgrade", (req, socket) => {
    const onward = connect(next()!, host);
    const headers = Object.entries(req.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    onward.write(`GET ${req.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    for (const [from, to] of [
      [socket, onward],
      [onward, socket],
    ]) {
      from
        .on("error", () => {})
        .on("close", () => to.destroy())
        .pipe(to);
    }
  });
  await once(server.listen(0, host), "listening");
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    close: () => void server.close().closeAllConnections(),
  };
}
