import { Connection } from "../../src/partners/connections/connection.ts";

// Starts the stdio server that its arguments name, prints the ids of that process and its child, and waits to be killed.
const [command = "", ...args] = process.argv.slice(2);
const connection = new Connection({ command, args }, { onListChanged() {}, onClosed() {} });
await connection.open(undefined, new AbortController().signal);
const results = await Promise.all(["pid", "child"].map((name) => connection.client.callTool({ name })));
console.log(results.map(({ content }: any) => content[0].text).join(" "));
