import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { OrielError } from "@oriel/app-kit";

/** The first stays where it is when Oriel is updated. */
const SCHEMAS = [
  resolve("node_modules/oriel/packages/cli/scenario.schema.json"),
  fileURLToPath(new URL("../../scenario.schema.json", import.meta.url)),
];

const TEMPLATE = `description: The seat map opens, and a seat can be picked

# This passes as it is, with the lab's sample server "seats". To test your own server or canvas, add one of these:
#
# servers:
#   shop: http://localhost:3001/mcp
#   notes: { command: node, args: [server.js] }
# data: sales.csv
# canvas: http://localhost:3000/api/canvas

# The model's answers, in order. It calls a tool as <server's id>__<tool>, and is then asked again.
model:
  - calls:
      - tool: seats__show_seat_map
        args: { flight: LK204 }
  - text: Here is the seat map.

# What the person does and sees.
steps:
  - send: Show the seat map for LK204
  - expect:
      reply: Here is the seat map.
      app: { server: seats, contains: 18 of 56 free }
  - click: { app: seats, button: "9A, free" }
  - expect:
      app: { server: seats, contains: Seat 9A }
`;

export async function newScenario(name: string): Promise<void> {
  const file = /\.ya?ml$/.test(name) ? name : `${name}.yaml`;
  const schema = relative(dirname(file), SCHEMAS.find(existsSync) ?? "").replaceAll("\\", "/");
  await mkdir(dirname(file), { recursive: true })
    .then(() => writeFile(file, `# yaml-language-server: $schema=${schema}\n${TEMPLATE}`, { flag: "wx" }))
    .catch((cause: NodeJS.ErrnoException) => {
      const reason = existsSync(file) ? "exists already" : `cannot be written (${cause.code})`;
      throw new OrielError("invalid_option", `${file} ${reason}. Choose another name.`, { cause });
    });
  console.log(`Wrote ${file}. Play it with: oriel test ${file}`);
}
