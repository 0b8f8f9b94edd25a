const section = (n: number) => `## Region ${n}: what changed

Departures from **hub ${n}** left on time more often than last quarter, but the evening bank still loses about ${n + 10} minutes
a flight. Most of that comes from *late inbound aircraft*, and the rest from crews that reach their duty limit. The
[operations report](https://example.com/reports/${n}) has the figures for each day, and \`delay_minutes\` is the column to watch.

1. **Move two departures** out of the evening bank, since the gates are free an hour earlier.
2. Keep one spare aircraft at the hub on Fridays and Sundays.
   - It covers the three routes with the longest delays.
   - It costs less than the hotel nights that it saves.
3. Review the result after four weeks with the station manager.

| Route | Flights | On time | Main cause |
| --- | --: | --: | --- |
${["Oslo", "Lisbon", "Vienna", "Dublin"].map((city, row) => `| ${city} | ${120 + n * row} | ${70 + row * 4}% | Late inbound aircraft |`).join("\n")}

This query repeats the calculation:

\`\`\`ts
export async function lateShare(hub: string): Promise<number> {
  // A flight counts as late after a quarter of an hour.
  const flights = await db.flights.where({ hub, region: ${n} });
  const late = flights.filter((flight) => flight.delay > 15);
  return late.length / Math.max(flights.length, 1);
}
\`\`\`

> The figures leave out cancelled flights, so a bad week can look better than it was.

`;

/** The scripted model sends each word as a token. */
const tokensOf = (text: string) => text.split(/(?<=\s)(?=\S)/);

/** A reply as a model would write it, with headings, prose, lists, tables and code, in exactly this many tokens. */
export function reportText(tokens: number): { text: string; sections: number } {
  const sections = Math.floor((tokens - 1) / tokensOf(section(0)).length);
  const body = Array.from({ length: sections }, (_, index) => section(index + 1)).join("");
  return {
    text: `${body}${"and so on "
      .repeat(tokens)
      .split(" ", tokens - tokensOf(body).length - 1)
      .join(" ")} done.`,
    sections,
  };
}

const linesOf = (count: number, line: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => line(n)).join("\n");

export const codeText = (lines: number) =>
  `\`\`\`ts\n${linesOf(lines, (n) => `const late${n} = await lateShare("hub-${n}",${n}); //checked`)}\n\`\`\`\n\nDone.`;

export const tableText = (rows: number) =>
  `| Route | Flights |\n| --- | --: |\n${linesOf(rows, (n) => `| **Route-${n}** | ${7 * n} |`)}\n\nDone.`;
