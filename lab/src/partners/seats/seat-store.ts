import { flightNumbered } from "../../airline/flights.ts";
import { openFile } from "../../server/open-file.ts";
import { cabinOf, seatIn } from "./cabin.ts";
import type { SeatMap } from "./seat-map.ts";

export interface SeatStore {
  read(flight: string): SeatMap;
  /** Gives a booking on the gate list a free seat, and frees the one that it had. */
  assign(request: { flight: string; booking: string; seat: string }): SeatMap;
  /** Takes a seat from whoever holds it, and gives that booking. */
  release(request: { flight: string; seat: string }): string | null;
  /** Gives the order's number. */
  orderMeal(flight: string, order: object): number;
  close(): void;
}

export function openSeatStore(file: string): SeatStore {
  const db = openFile(file);
  db.exec(`CREATE TABLE IF NOT EXISTS assignment (
    flight TEXT NOT NULL, booking TEXT NOT NULL, seat TEXT NOT NULL,
    PRIMARY KEY (flight, booking), UNIQUE (flight, seat));
    CREATE TABLE IF NOT EXISTS released (flight TEXT NOT NULL, seat TEXT NOT NULL, PRIMARY KEY (flight, seat));
    CREATE TABLE IF NOT EXISTS meal (flight TEXT NOT NULL, details TEXT NOT NULL)`);

  function read(number: string): SeatMap {
    const flight = flightNumbered(number);
    const rows = db.prepare("SELECT booking, seat FROM assignment WHERE flight = ?").raw().all(flight.number);
    const released = db.prepare("SELECT seat FROM released WHERE flight = ?").raw().all(flight.number);
    return cabinOf(flight, new Map(rows as Array<[string, string]>), released.flat() as string[]);
  }

  return {
    read,
    assign({ flight, booking, seat: id }) {
      const map = read(flight);
      const seat = seatIn(map, id);
      const listed = map.gateList.map((entry) => entry.booking);
      if (!listed.includes(booking)) {
        throw new Error(`Booking ${booking} is not on the gate list of ${map.flight}: ${listed.join(", ")}.`);
      }
      if (seat.booking && seat.booking !== booking) throw new Error(`Seat ${seat.id} is already taken.`);
      db.prepare(
        "INSERT INTO assignment VALUES (?, ?, ?) ON CONFLICT (flight, booking) DO UPDATE SET seat = excluded.seat",
      ).run(map.flight, booking, seat.id);
      return read(flight);
    },
    release({ flight, seat: id }) {
      const map = read(flight);
      const seat = seatIn(map, id);
      db.prepare("INSERT OR IGNORE INTO released VALUES (?, ?)").run(map.flight, seat.id);
      db.prepare("DELETE FROM assignment WHERE flight = ? AND seat = ?").run(map.flight, seat.id);
      return seat.booking;
    },
    orderMeal: (flight, order) =>
      Number(db.prepare("INSERT INTO meal VALUES (?, ?)").run(flight, JSON.stringify(order)).lastInsertRowid),
    close: () => void db.close(),
  };
}
