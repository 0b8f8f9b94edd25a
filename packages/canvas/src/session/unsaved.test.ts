import { OrielError } from "@oriel/app-kit/client";
import { expect, test } from "vitest";
import { type Network, openSession, useServer } from "./rig.test.support.ts";

const rig = useServer();
const note = (id: string) => ({ add: [{ id, type: "text", text: "Note" }] });
const working: Network = (_, send) => send();
const down =
  ({ isStored }: { isStored: boolean }): Network =>
  async ({ name }, send) => {
    if (name !== "canvas_edit") return send();
    if (isStored) await send();
    throw new OrielError("database_unavailable", "The database is down.");
  };

test("edits that failed are shown as such, and one press stores them all in their order", async () => {
  const { session, link, dashboard, ready } = await openSession(rig.api, []);
  link.network = down({ isStored: false });
  await Promise.all([session.edit(note("one")), session.edit(note("two"))]);
  const { notice } = session.getState();
  expect([notice?.text, dashboard().widgets]).toEqual(["Your change may not be saved. The database is down.", []]);
  link.network = working;
  notice?.action?.run();
  await ready();
  expect(dashboard()).toMatchObject({ revision: 3, widgets: [{ id: "one" }, { id: "two" }] });
});

test("a form that is saved again after a lost answer adds its widget once", async () => {
  const { session, link, dashboard } = await openSession(rig.api, []);
  link.network = down({ isStored: true });
  await expect(session.save(note("note"))).rejects.toThrow("down");
  link.network = working;
  await session.refresh();
  await session.save(note("note-2"));
  expect(dashboard()).toMatchObject({ revision: 2, widgets: [{ id: "note" }] });
});

test.each([
  ["too_many_open", "Try again"],
  ["too_large", undefined],
])("an edit that is refused with %s offers %s", async (code, label) => {
  const { session, link } = await openSession(rig.api, []);
  link.network = ({ name }, send) => (name === "canvas_edit" ? Promise.reject(new OrielError(code, "No.")) : send());
  await session.edit(note("one"));
  expect(session.getState().notice?.action?.label).toBe(label);
});
