import type { Message } from "@ag-ui/client";
import { buildRows, type CallFacts, type TurnState } from "./build-rows.ts";
import type { Outgoing } from "./outbox.ts";
import { keyOf, type NoticeRow, type Row } from "./rows.ts";

export interface RowSource {
  /** Read again only when it is another array. */
  earlier: readonly Message[];
  lastTurn: readonly Message[];
  turn: TurnState;
  outbox: readonly Outgoing[];
}

/** The runtime cannot know that a browser tool was stopped, or lost in a reload, so this notice is the chat's own. */
const UNFINISHED: NoticeRow = {
  type: "notice",
  id: "unfinished",
  kind: "stopped",
  code: "unfinished",
  text: "This turn did not finish.",
};

/** Attachments, a form's schema and which calls came before a call never change, but every event makes them anew. */
const CONSTANT = ["attachments", "schema", "earlier"];

const same = (a: Row, b: Row) =>
  Object.entries(a).every(([field, value]) => CONSTANT.includes(field) || value === b[field as keyof Row]);

function reusing(previous: readonly Row[], rows: Row[]): Row[] {
  const known = new Map(previous.map((row) => [keyOf(row), row]));
  return rows.map((row) => {
    const old = known.get(keyOf(row));
    return old && same(row, old) ? old : row;
  });
}

/** The transcript. A token rebuilds the rows of the last turn alone. */
export class RowCache {
  readonly #facts: CallFacts;
  #messages?: readonly Message[];
  #movedViews = "";
  #opened = new Set<string>();
  #earlier: Row[] = [];
  #last: Row[] = [];
  #all: readonly Row[] = [];

  constructor(facts: CallFacts) {
    this.#facts = facts;
  }

  rows(source: RowSource): readonly Row[] {
    const last = this.#lastRows(source);
    const apps = last.filter((row) => row.type === "app");
    const moved = apps.map(({ id }) => id);
    const isNewHistory = this.#messages !== source.earlier || this.#movedViews !== moved.join();
    if (isNewHistory) this.#rebuildEarlier(source.earlier, moved);
    for (const app of apps) app.opened ||= this.#opened.has(app.id);
    const before = this.#last;
    this.#last = reusing(isNewHistory ? this.#all : before, last);
    if (isNewHistory || before.length !== last.length || this.#last.some((row, index) => row !== before[index])) {
      this.#all = this.#earlier.concat(this.#last);
    }
    return this.#all;
  }

  /** A view that the last turn uses again leaves its earlier place. */
  #rebuildEarlier(messages: readonly Message[], movedViews: string[]): void {
    const rows = buildRows(messages, "over", this.#facts);
    this.#messages = messages;
    this.#movedViews = movedViews.join();
    this.#opened = new Set(rows.flatMap((row) => (row.type === "app" && row.opened ? row.id : [])));
    const staying = rows.filter((row) => row.type !== "app" || !movedViews.includes(row.id));
    this.#earlier = reusing(this.#all, staying);
  }

  #lastRows({ lastTurn, turn, outbox }: RowSource): Row[] {
    const rows = buildRows(lastTurn, turn, this.#facts);
    const end = rows.findLast((row) => row.type !== "app" || row.phase === "done");
    if (turn === "over" && end?.type === "tool" && end.status === "stopped") rows.push(UNFINISHED);
    for (const { id, text, app, attachments, state } of outbox) {
      if (lastTurn.some((message) => message.id === id)) continue;
      const delivery = state === "sending" ? undefined : state;
      rows.push({ type: "user", id, text, app: app?.serverTitle, attachments, delivery });
    }
    return rows;
  }
}
