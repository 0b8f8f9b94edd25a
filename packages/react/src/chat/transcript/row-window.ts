import { isOpenAsk, keyOf, type Row } from "../../thread/rows.ts";

/** How many rows are rendered when a thread opens. */
const FIRST_ROWS = 20;
/** Rows come and go this many at a time. */
export const STEP = 10;

export interface Place {
  key: string;
  row: Row;
  index: number;
  /** Outside the window, and rendered only so that it keeps its state. */
  parked: boolean;
}

/** The rows from `start` up to `end`, out of `total`. */
export interface RowWindow {
  start: number;
  end: number;
  total: number;
  /** In the order of their elements, which never changes: a frame that is moved loads again. */
  places: readonly Place[];
}

export const NO_ROWS: RowWindow = { start: 0, end: 0, total: 0, places: [] };

/** A running call may be a form that the person has half filled in. */
const holdsState = (row: Row) =>
  row.type === "app" || isOpenAsk(row) || (row.type === "tool" && row.status === "running");

/** Keeps the places that were there in their order, and puts each new one as near to its own as that allows. */
function inElementOrder(wanted: Place[], previous: readonly Place[]): Place[] {
  const byKey = new Map(wanted.map((place) => [place.key, place]));
  const ranks = new Map<Place, number>();
  let rank = Number.POSITIVE_INFINITY;
  for (const { key } of previous.toReversed()) {
    const place = byKey.get(key);
    if (!place) continue;
    rank = Math.min(rank - 1e-6, place.index);
    ranks.set(place, rank);
  }
  return wanted.sort((a, b) => (ranks.get(a) ?? a.index) - (ranks.get(b) ?? b.index));
}

export function frame(rows: readonly Row[], previous: RowWindow, from: number, to = rows.length): RowWindow {
  const [start, end] = [Math.max(from, 0), Math.min(to, rows.length)];
  const wanted = rows.flatMap((row, index) => {
    const parked = index < start || index >= end;
    return parked && !holdsState(row) ? [] : { key: keyOf(row), row, index, parked };
  });
  return { start, end, total: rows.length, places: inElementOrder(wanted, previous.places) };
}

export const newest = (rows: readonly Row[], previous: RowWindow) => frame(rows, previous, rows.length - FIRST_ROWS);

const isSameRow = (a: Row | undefined, b: Row) => a?.id === b.id && a.type === b.type;

/** The same stretch of the thread among changed rows. While a row only grows, that is `previous` itself. */
export function keepUp(rows: readonly Row[], previous: RowWindow): RowWindow {
  const { start, end, total, places } = previous;
  if (rows.length === total && places.every(({ row, index }) => isSameRow(rows[index], row))) return previous;
  // An app is no landmark, since it follows its newest call.
  const landmark = places.find(({ row, parked }) => !parked && row.type !== "app");
  const index = landmark ? rows.findIndex((row) => isSameRow(row, landmark.row)) : -1;
  if (!landmark || index < 0) return newest(rows, previous);
  const shift = index - landmark.index;
  // History takes its button's place at once. At the very top, no scrolling could make up for the button alone going.
  const from = start === 0 ? shift - STEP : start + shift;
  if (end < total) return frame(rows, previous, from, end + shift);
  return frame(rows, previous, Math.min(from, rows.length - FIRST_ROWS));
}
