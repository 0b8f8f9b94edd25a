import { hash } from "node:crypto";
import { type Flight, rowsOf, SEAT_LETTERS } from "../../airline/flights.ts";
import type { Seat, SeatMap } from "./seat-map.ts";

const EXIT_ROW = 7;
const LETTER_BESIDE: Record<string, string> = { A: "B", B: "A", C: "D", D: "C" };
const GATE_NOTES = ["Missed a connection", "Standby, cleared", "Checked in late"];

// Sample data comes from hashes, so that it is the same on every machine and after every restart.
const digest = (...parts: string[]) => hash("sha256", parts.join("/"), "hex");
const reference = (...parts: string[]) =>
  digest("booking", ...parts)
    .slice(0, 6)
    .toUpperCase();

function emptySeat(row: number, letter: string): Seat {
  const features = [letter === "A" || letter === "D" ? "window" : "aisle"];
  if (row === EXIT_ROW) features.push("exit row");
  if (row === 1 || row === EXIT_ROW) features.push("extra legroom");
  return { id: `${row}${letter}`, row, letter, features, booking: null };
}

/** A flight's cabin: the seats taken at check-in and not released since, and those assigned at the gate (booking to seat). */
export function cabinOf(
  flight: Flight,
  assigned: ReadonlyMap<string, string>,
  released: readonly string[] = [],
): SeatMap {
  const seats = Array.from({ length: rowsOf(flight) }, (_, index) =>
    SEAT_LETTERS.map((letter) => emptySeat(index + 1, letter)),
  ).flat();
  const shuffled = seats.toSorted((a, b) => (digest(flight.number, a.id) < digest(flight.number, b.id) ? -1 : 1));
  for (const seat of shuffled.slice(0, flight.booked - GATE_NOTES.length)) {
    if (!released.includes(seat.id)) seat.booking = reference(flight.number, seat.id);
  }
  const gateList = GATE_NOTES.map((note) => {
    const booking = reference(flight.number, note);
    return { booking, note, seat: assigned.get(booking) ?? null };
  });
  for (const seat of seats) seat.booking ??= gateList.find((entry) => entry.seat === seat.id)?.booking ?? null;
  return { flight: flight.number, destination: flight.destination, aircraft: flight.aircraft, seats, gateList };
}

export function seatIn({ flight, seats }: SeatMap, id: string): Seat {
  const seat = seats.find((candidate) => candidate.id === id.toUpperCase());
  if (seat) return seat;
  throw new Error(`${flight} has no seat ${id}. Its seats run from ${seats[0]?.id} to ${seats.at(-1)?.id}.`);
}

export function describeCabin({ flight, destination, aircraft, seats, gateList }: SeatMap): string {
  const free = seats.filter((seat) => !seat.booking).map((seat) => seat.id);
  return [
    `${flight} to ${destination}, ${aircraft}: ${free.length} of ${seats.length} seats free.`,
    `Free: ${free.join(", ")}. A and D are windows.`,
    `Bookings without a seat: ${gateList.filter((entry) => !entry.seat).length}.`,
    ...gateList.map(({ booking, note, seat }) => `- ${booking} (${note}): ${seat ?? "no seat"}`),
  ].join("\n");
}

export function describeSeat(map: SeatMap, seat: Seat): string {
  const beside = seatIn(map, `${seat.row}${LETTER_BESIDE[seat.letter]}`);
  const state = ({ booking }: Seat) => (booking ? `held by booking ${booking}` : "free");
  return `Seat ${seat.id} on ${map.flight} (${seat.features.join(", ")}) is ${state(seat)}. Beside it, ${beside.id} is ${state(beside)}.`;
}
