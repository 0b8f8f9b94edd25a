import { AbstractAgent } from "@ag-ui/client";
import { of } from "rxjs";
import { expect, test } from "vitest";
import { rowCounts, withDatabase } from "../support/database.ts";
import { startHost } from "../support/host.ts";
import { PNG } from "../support/partners.ts";
import { scratchFile } from "../support/serve.ts";

const PDF = "%PDF-1.4\n%%EOF";

async function hostWithFiles(options: object = {}) {
  const host = await startHost(options);
  const attach = async (...file: Parameters<typeof host.upload>): Promise<any> => (await host.upload(...file)).json();
  return { host, attach, client: host.client() };
}

test("images and PDFs reach the model as files and text as text, on later turns too, and stay out of the thread", async () => {
  const { host, attach, client } = await hostWithFiles({ script: () => ({ text: "Fine" }) });
  const files = [
    await attach("a.png", "image/png", PNG),
    await attach("b.pdf", "", PDF),
    await attach("Größe.ts", "video/mp2t", "let 東京"),
  ];
  await client.sayWithFiles(
    "",
    files.map((file) => ({ ...file, name: "forged", mimeType: "text/html" })),
  );
  await client.say("and?");
  expect(host.model.prompts).toHaveLength(2);
  for (const { files, messages } of host.model.prompts) {
    expect(files).toEqual([{ mimeType: "image/png" }, { mimeType: "application/pdf" }]);
    expect(messages[0].text).toContain('[The attached file "Größe.ts"]\nlet 東京');
  }
  expect((await host.reopen()).messages[0]).toMatchObject({ content: "", metadata: { orielAttachments: files } });
  expect((await host.json("/threads")).threads).toMatchObject([{ title: "a.png b.pdf Größe.ts" }]);
});

test("an AG-UI agent gets them as content parts", async () => {
  const inputs: any[] = [];
  class Recorder extends AbstractAgent {
    run({ threadId, runId, messages }: any): any {
      inputs.push(messages);
      return of({ type: "RUN_STARTED", threadId, runId }, { type: "RUN_FINISHED", threadId, runId });
    }
  }
  const { attach, client } = await hostWithFiles({ agent: new Recorder() });
  await client.sayWithFiles("look", [await attach("a.png", "image/png", PNG)]);
  expect(inputs[0][0].content).toEqual([
    { type: "text", text: "look" },
    { type: "text", text: '[The attached file "a.png"]' },
    {
      type: "image",
      source: { type: "data", value: PNG.toString("base64"), mimeType: "image/png" },
      metadata: { filename: "a.png" },
    },
  ]);
});

test("a file comes back byte for byte, and never as a page", async () => {
  const { host, attach } = await hostWithFiles();
  const read = async (...file: Parameters<typeof attach>) =>
    host.request(`/threads/t1/attachments/${(await attach(...file)).id}`);
  expect(Buffer.from(await (await read("a.png", "image/png", PNG)).arrayBuffer())).toEqual(PNG);
  expect(Object.fromEntries((await read("a.html", "text/html", "<h1>Hello</h1>")).headers)).toMatchObject({
    "content-type": "text/plain",
    "content-disposition": "attachment",
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
  });
});

test("a file that cannot be used is refused by name, and not stored", async () => {
  const database = scratchFile("oriel.db");
  const { host } = await hostWithFiles({ database });
  const cases: Array<[string, string, string | Buffer, number, string]> = [
    ["a.zip", "application/zip", "PK", 415, '"a.zip" (application/zip) cannot be attached'],
    ["a.svg", "image/svg+xml", "<svg/>", 415, '"a.svg" (image/svg+xml) cannot be attached'],
    ["a.png", "image/png", "<html>", 415, '"a.png" is not a valid image/png file'],
    ["a.txt", "text/plain", Buffer.from("é", "utf16le"), 415, "text in UTF-8"],
    ["a.txt", "text/plain", "", 400, '"a.txt" is empty'],
    ["a.txt", "text/plain", Buffer.alloc(10 * 2 ** 20 + 1, "a"), 413, '"a.txt" is larger than 10 MiB'],
    [" ", "text/plain", "a", 400, "name: must not be blank"],
  ];
  for (const [name, type, body, status, message] of cases) {
    const response = await host.upload(name, type, body);
    expect([response.status, (await response.json()).message]).toEqual([status, expect.stringContaining(message)]);
  }
  expect(rowCounts(database)).toEqual({});
});

test("a message may list only its user's files of its thread, and at most ten", async () => {
  const { host, attach } = await hostWithFiles();
  const refusal = async (files: unknown) => (await host.client().sayWithFiles("look", files))[0].message;
  for (const place of [
    ["t2", "ann"],
    ["t1", "bob"],
  ] as const) {
    expect(await refusal([await attach("a.txt", "", "a", place[0], place[1])])).toBe(
      '"a.txt" is not stored in this thread. Attach it again.',
    );
  }
  expect(await refusal(Array(11).fill(await attach("a.txt", "", "a")))).toContain("at most 10 files");
  expect(await refusal("a.txt")).toContain("Invalid attachments");
  expect(host.model.prompts).toEqual([]);
});

test("unsent files go after a day, or beyond fifty, and sent ones stay", async () => {
  const database = scratchFile("oriel.db");
  const { host, attach, client } = await hostWithFiles({ database });
  await client.sayWithFiles("look", [await attach("sent.txt", "", "a")]);
  for (let n = 0; n < 52; n++) await attach("unsent.txt", "", "a");
  expect(rowCounts(database).oriel_attachments).toBe(51);
  await host.oriel.close();
  withDatabase(database, (sqlite) =>
    sqlite.exec("update oriel_attachments set created_at = created_at - 25 * 3600000"),
  );
  await startHost({ database });
  expect(withDatabase(database, (sqlite) => sqlite.prepare("select name from oriel_attachments").all())).toEqual([
    { name: "sent.txt" },
  ]);
});

test("an image that the model refuses, at once or later, fails one turn only", async () => {
  let seesImages = false;
  const script = ({ files }: any) => (files.length > 0 && !seesImages ? { error: "No images" } : { text: "Fine" });
  const { host, attach, client } = await hostWithFiles({ script });
  const ending = async (turn: Promise<any[]>) => (await turn).at(-1).type;
  const image = () => attach("a.png", "image/png", PNG);
  expect(await ending(client.sayWithFiles("look", [await image(), await attach("a.txt", "", "KEPT")]))).toBe(
    "RUN_ERROR",
  );
  expect(await ending(client.say("and?"))).toBe("RUN_FINISHED");
  expect(host.model.prompts[1].messages[0].text).toMatch(/"a.png" is no longer shown.*KEPT/s);

  seesImages = true;
  expect(await ending(client.sayWithFiles("look", [await image()]))).toBe("RUN_FINISHED");
  seesImages = false;
  const endings = [await ending(client.say("a")), await ending(client.say("b")), await ending(client.say("c"))];
  expect(endings).toEqual(["RUN_ERROR", "RUN_FINISHED", "RUN_FINISHED"]);
});

test("a long text is cut and marked, and earlier files stay behind once a request would be too large", async () => {
  const { host, attach, client } = await hostWithFiles({ script: () => ({ text: "Fine" }) });
  const large = Buffer.alloc(8 * 2 ** 20, "a");
  for (const name of ["old.txt", "new.txt"]) await client.sayWithFiles("read", [await attach(name, "", large)]);
  const [old, , newest] = host.model.prompts[1].messages;
  expect(old.text).toContain('"old.txt" is no longer shown');
  expect(newest.text.slice(-100)).toContain("[Cut: 8288608 more characters");
});
