import { expect, test } from "vitest";
import { call, startHost } from "../support/host.ts";
import { boardServer, text } from "../support/partners.ts";

const user = (id: string, content = id, metadata?: object) => ({ id, role: "user", content, metadata });
const rewind = (oriel_rewind: object, messages: object[] = [], fields: object = {}) => ({
  forwardedProps: { oriel_rewind },
  messages,
  ...fields,
});

async function threadOf(...messages: object[]) {
  const server = () => boardServer();
  const host = await startHost({ servers: { each: { server }, one: { server, reuseView: true } } });
  for (const message of messages) await host.run({ messages: [message] });
  const contents = async () => (await host.reopen()).messages.map(({ content }) => content);
  return { host, contents };
}

test("an edit replaces a message and all that follows, once, also from a client that sends its whole history", async () => {
  const { host, contents } = await threadOf(user("one"), user("two"), user("three"));
  const edit = () => host.run(rewind({ from: "one" }, [user("two"), user("three"), user("new")]));
  await edit();
  expect(host.model.prompts.at(-1)?.messages).toEqual([{ role: "user", text: "new" }]);
  await host.run({ messages: [user("later")] });
  expect((await edit()).at(-1).type).toBe("RUN_FINISHED");
  expect(await contents()).toEqual(["new", "You said: new", "later", "You said: later"]);
  expect(host.model.prompts).toHaveLength(5);
  expect((await host.json("/threads")).threads).toMatchObject([{ title: "new" }]);
  expect((await host.json("/threads?search=three")).threads).toEqual([]);
});

test("regenerating answers a message again, once for each run", async () => {
  const { host, contents } = await threadOf(user("one"), user("two"));
  const regenerate = (runId: string) => host.run(rewind({ after: "one" }, [], { runId }));
  await regenerate("r1");
  await regenerate("r1");
  expect(host.model.prompts).toHaveLength(3);
  await regenerate("r2");
  expect(host.model.prompts).toHaveLength(4);
  expect(await contents()).toEqual(["one", "You said: one"]);
});

test("a rewind that is refused drops nothing", async () => {
  const { host, contents } = await threadOf(user("one"), user("two", call("each__show")));
  const before = await contents();
  const reply = (await host.reopen()).messages[1].id;
  const refused = [
    rewind({ from: "none" }, [user("new")]),
    rewind({ after: reply }),
    rewind({ from: "two" }),
    rewind({ from: "two" }, [user("one")]),
    rewind({ from: "one" }, [user("new", "new", { orielAttachments: [{ id: "none" }] })]),
  ];
  for (const fields of refused) expect(await host.run(fields)).toMatchObject([{ code: "TURN_REFUSED" }]);
  await host.run(rewind({ from: "one", after: "one" }));
  expect(await contents()).toEqual(before);
});

test("a rewind removes the dropped turns' views and contexts, and takes a reused view back to its earlier call", async () => {
  const shows = (n: number) => JSON.stringify(["each__show", "one__show"].map((tool) => ({ tool, args: { n } })));
  const { host } = await threadOf(user("m1", shows(1)), user("m2", shows(2)));
  const entry = await host.json("/views", { body: { serverId: "each", tool: "show", threadId: "t1" } });
  const calls = (await host.reopen()).messages.flatMap((message: any) => message.toolCalls ?? []);
  const [kept, reused, dropped] = calls.map(({ metadata }) => metadata.oriel.viewId);
  for (const [name, id] of Object.entries({ kept, reused, dropped, entry: entry.viewId })) {
    await host.request(`/views/${id}/context`, { method: "PUT", body: text(`<${name}>`) });
  }
  await host.run(rewind({ from: "m2" }, [user("new")]));

  expect(host.model.prompts.at(-1)?.system.match(/<\w+>/g)?.sort()).toEqual(["<kept>", "<reused>"]);
  for (const id of [dropped, entry.viewId]) expect((await host.request(`/views/${id}`)).status).toBe(404);
  for (const id of [kept, reused]) expect((await host.json(`/views/${id}`)).input).toEqual({ n: 1 });
});

test("an edit keeps the files that it lists again, and removes the others", async () => {
  const { host } = await threadOf();
  const files = await Promise.all(["a", "b"].map(async (name) => (await host.upload(name, "text/plain", name)).json()));
  await host.run({ messages: [user("m1", "old", { orielAttachments: files })] });
  await host.run(rewind({ from: "m1" }, [user("m2", "new", { orielAttachments: [files[0]] })]));
  const statuses = files.map(async ({ id }) => (await host.request(`/threads/t1/attachments/${id}`)).status);
  expect(await Promise.all(statuses)).toEqual([200, 404]);
});
