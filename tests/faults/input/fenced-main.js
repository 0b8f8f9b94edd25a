// The product of the access table in a process of its own, which can connect only to the test's own servers.
import dns from "node:dns";
import { once } from "node:events";
import { syncBuiltinESMExports } from "node:module";
import { Socket } from "node:net";
import { openProduct } from "../access/product.js";

process.on("disconnect", () => process.exit(1));
process.send("loaded");
const [options] = await once(process, "message");

const addresses = [options.board, options.crm, options.issuer, options.database].filter((url) => url.includes("://"));
const allowed = new Set(addresses.map((url) => new URL(url).host));
const fenced = () => Object.assign(new Error("The test allows no such address."), { code: "ENOTFOUND" });

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const { host, port } = typeof first === "object" ? first : { port: first, host: second };
  if (allowed.has(`${host}:${port}`)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(fenced()));
  return this;
};
dns.promises.lookup = () => Promise.reject(fenced());
syncBuiltinESMExports();

const error = (message, fields) => console.log(`FAULT ${JSON.stringify(`${message} ${fields?.error?.stack ?? ""}`)}`);
const product = await openProduct(options, { info() {}, warn() {}, error });
process.send(`${product.url}#${product.secret}`);
