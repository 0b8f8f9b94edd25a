import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import type { FileConfig } from "../../src/server/data/config.ts";
import { DuckDb } from "../../src/server/data/duckdb/duckdb.ts";
import { stageFile } from "../../src/server/data/duckdb/stage-file.ts";
import { asCode } from "../../src/server/data/reading/context.ts";
import { storedField } from "../../src/server/data/sql/fields.ts";
import { toValue } from "../../src/server/data/values/cells.ts";
import { fileWith, open } from "./support.ts";

const SEED = Number(process.env.ORIEL_TEST_SEED ?? 1);
const RUNS = Number(process.env.ORIEL_TEST_RUNS ?? 40);
const { signal } = new AbortController();
const database = await DuckDb.open();
afterAll(() => database.close());

/** A file's names and rows in its own order, with its notes and whether DuckDB read it in one pass. */
function read(content: string | Buffer, options: Partial<FileConfig> = {}, name = "a.csv", isCellByCell = false) {
  const config = { ...options, file: fileWith(name, content) };
  const notes: string[] = [];
  const { timeZone = "UTC" } = config;
  const reading = {
    options: config,
    timeZone,
    signal,
    spell: asCode,
    note: (text: string) => notes.push(text),
    progress() {},
  };
  return database.session(signal, async ({ connection, query }) => {
    let isFast = true;
    const watched = (text: string) => {
      isFast &&= !text.startsWith("CREATE TEMP TABLE staged (");
      return query(text);
    };
    const columns = await stageFile(
      config.file,
      config,
      reading,
      isCellByCell,
    )({ connection, query: watched }, "staged");
    const types = columns.map(({ sql, storage }) => storedField(sql, storage, timeZone).type);
    const rows = (await query(`SELECT ${columns.map(({ sql }) => sql)} FROM staged`)).map((row) =>
      types.map((type, index) => toValue(row[index], type)),
    );
    return { table: [columns.map((column) => column.name), ...rows], notes: notes.join("\n"), isFast };
  });
}

describe("a table as people save it", () => {
  const table = [
    ["who", "n"],
    ["a", 1],
    ["b", 2],
  ];

  it.each([
    [
      "a title",
      "Sales, by person,\n\nwho,n\na,1\nb,2".replace("Sales, by person", '"Sales, by person"'),
      "Skipped line 1 above the names in line 3",
    ],
    ["export details", "By,Ana\nOn,2024-01-01\n\nwho,n\na,1\nb,2", "Skipped lines 1, 2"],
    ["a line for Excel", "sep=;\nwho;n\na;1\nb;2", ""],
    ["names of groups", "People,People\nwho,n\na,1\nb,2", "Skipped line 1"],
    ["units", "who,n\n,(kg)\na,1\nb,2", "line 2, which gives units"],
    ["blank rows and columns, spaces and three line ends", ",who , n,\r\n,a,1,\n,,,\r  \n, b ,2,", ""],
    ["a total and notes", "who,n\na,1\nb,2\nTotal,3\n\nSource: our shop\n* unaudited", "totals in line 4"],
    ["subtotals", "who,n\na,1\nb,2\nSubtotal,3\nGrand total,3", "totals in lines 4, 5"],
    ["a total with no label", "who,n\na,1\nb,2\n,3", "totals in line 4"],
    ["its names again", "who,n\na,1\nwho,n\nb,2", "names in line 3"],
  ])("may have %s", async (_, content, note) => {
    expect(await read(content)).toMatchObject({ table, notes: note && expect.stringContaining(note) });
  });

  it.each<[string, string, unknown[], Partial<FileConfig>?]>([
    ["a company called Total", "who,n\nShell,1\nBP,2\nTotal,7", ["Total", 7]],
    [
      "a dated row that happens to add up",
      "who,day,n\na,2024-01-01,1\nb,2024-01-02,2\nTotal,2024-01-03,3",
      ["Total", "2024-01-03", 3],
    ],
    ["a total that is said to be data", "who,n\na,1\nb,2\nTotal,3", ["Total", 3], { totals: "keep" }],
    ["a short row", "who,n\na,1\nb,2\nNew York", ["New York", null]],
    ["a row under years", "land,2023,2024\nDE,5,6\nFR,7,8", ["FR", 7, 8]],
    ["a marker among numbers, and Namibia", "land,n\nDE,1\nNA,NA", ["NA", null]],
    ["a marker of the file's own", "who,n\na,1\nb,-999", ["b", null], { missing: ["-999"] }],
    ["labels that begin with digits", "seat,rating\n3A,1 star\n4B,2 stars", ["4B", "2 stars"]],
    ["decimal commas in one column", "n\n1\n2,5\n3,5", [3.5]],
    ["thousands that another column explains", "a;b\n1.234;0,5", [1234, 0.5]],
    ["thousands that an option explains", "a;b\nx;1.234", ["x", 1234], { decimal: "comma" }],
    [
      "serial dates",
      "a,b\n45292,45292.75",
      ["2024-01-01", "2024-01-01T18:00:00"],
      { types: { a: "date", b: "timestamp" } },
    ],
    [
      "other dates",
      'a,b,c,date\n"Mon, Jan 1st, 2024 12:05 AM",3. März 2024,31-Dec-99,20240131',
      ["2024-01-01T00:05:00", "2024-03-03", "1999-12-31", "2024-01-31"],
    ],
    ["other numbers", 'a,b,c,d,e\n"($1,200.50)",7.5%,"12,34,567",1.5E3,１２', [-1200.5, 0.075, 1234567, 1500, 12]],
  ])("keeps %s", async (_, content, last, options) => {
    expect((await read(content, options)).table.at(-1)).toEqual(last);
  });

  it.each([
    ["a first line of words that may be data", "Ana,Oslo\nBo,Rome", "Line 1 is taken for the names"],
    ["serial dates under any name", "shipped\n45292\n45300\n45310", "serial number for 2024-01-01"],
  ])("has a note on %s", async (_, content, note) => {
    expect((await read(content)).notes).toContain(note);
  });

  it("is refused where commas may be part of one column's values, until the names' line is given", async () => {
    const content = "name\nSmith, Ana\nDoe, Bo";
    await expect(read(content)).rejects.toThrow("headerLine: 1 for one column");
    expect((await read(content, { headerLine: 1 })).table).toEqual([["name"], ["Smith, Ana"], ["Doe, Bo"]]);
  });

  it("is read in the encoding that is named", async () => {
    expect((await read(Buffer.from("who,n\ncafé,1", "latin1"), { encoding: "latin1" })).table[1]).toEqual(["café", 1]);
  });

  it("gives its notes to the logger, and its currency to the column", async () => {
    const data = await open({ file: fileWith("a.csv", "who;n\nAna;1,50 €\nana;n/a") });
    expect(data.engine.datasets[0]?.columns[1]?.format).toEqual({ style: "currency", currency: "EUR" });
    expect(data.logs.join()).toMatch(
      /"data": .*1 value read as missing, such as "n\/a" in line 3.*both "Ana" and "ana"/,
    );
  });

  it("reads back equal in any spelling, or is refused for want of an option that then settles it", async () => {
    const row = fc.record({
      word: fc.constantFrom("plain", "Zoë", "a, b; c", 'say "hi"', "two\nlines", "NA"),
      id: fc.nat(9999).map((id) => String(id).padStart(5, "0")),
      thousandths: fc.option(
        fc.oneof(fc.integer({ min: -99_999_999, max: 99_999_999 }), fc.integer({ min: 1000, max: 9999 })),
      ),
      day: fc
        .date({ min: new Date(0), max: new Date("2060-01-01"), noInvalidDate: true })
        .map((day) => day.toISOString().slice(0, 10)),
    });
    const spelling = fc.record({
      delimiter: fc.constantFrom(",", ";", "\t", "|"),
      end: fc.constantFrom("\n", "\r\n", "\r"),
      locale: fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE"),
      sign: fc.constantFrom("#", "€#", "# €"),
      date: fc.constantFrom("$1-$2-$3", "$3/$2/$1", "$2/$3/$1", "$3.$2.$1", "$1/$2/$3"),
      marker: fc.constantFrom("", "n/a", "-", "#N/A"),
      pad: fc.constantFrom("", " "),
      above: fc.constantFrom([], ["Report"], ["Report", ""]),
      below: fc.constantFrom([], ["", "Source: a test"]),
    });
    const property = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 6 }), spelling, async (rows, how) => {
      const numbers = new Intl.NumberFormat(how.locale);
      const amounts = rows.map(({ thousandths }, index) =>
        thousandths === null && index > 0 ? null : (thousandths ?? 0) / 1000,
      );
      const cell = (text: string) =>
        how.pad + (/["\n]/.test(text) || text.includes(how.delimiter) ? `"${text.replaceAll('"', '""')}"` : text);
      const written = rows.map(({ word, id, day }, index) => {
        const amount = amounts[index] ?? null;
        return [
          word,
          id,
          amount === null ? how.marker : how.sign.replace("#", numbers.format(amount)),
          day.replace(/(.+)-(.+)-(.+)/, how.date),
        ];
      });
      const names = ["word", "id", "amount", "day"];
      const content = [
        ...how.above,
        ...[names, ...written].map((cells) => cells.map(cell).join(how.delimiter)),
        ...how.below,
      ].join(how.end);
      const settled = {
        decimal: numbers.format(0.5).includes(",") ? "comma" : "point",
        dateOrder: how.date.startsWith("$2") ? "mdy" : "dmy",
      } as const;
      const { table } = await read(content).catch((error) => {
        expect(error.message).toMatch(/Set (decimal|dateOrder): /);
        return read(content, settled);
      });
      expect(table).toEqual([names, ...rows.map(({ word, id, day }, index) => [word, id, amounts[index], day])]);
    });
    await fc.assert(property, { seed: SEED, numRuns: RUNS });
  });
});

describe("the fast path", () => {
  const NAMES = "who;n;price;comma;ratio;day;local;at;ok;zip;cost";
  const ROW = "a;1;2.5;2,5;0.30000000000000004;2024-01-31;31/01/2024;2024-01-31T10:00:00Z;true;01;1.200,50 €";
  const rows = Array(1050).fill(ROW);
  const changed = (index: number, value: string) => ROW.split(";").with(index, value).join(";");
  const both = (content: string | Buffer, options?: Partial<FileConfig>) =>
    Promise.all(
      [false, true].map((isCellByCell) =>
        read(content, { ...options, timeZone: "Asia/Tokyo" }, "a.csv", isCellByCell).catch((error) => ({
          error: error.message,
          isFast: false,
        })),
      ),
    );

  it.each<[string, boolean]>([
    [
      ' Zoe\u0308\u00a0;-7;3;-0,125;1e-7;;1/2/2024;2024-02-29 23:59:59.5Z;FALSE;;-7 €\n;;;;;;;;;;\n"x\ny"'.concat(
        ROW.slice(1),
      ),
      true,
    ],
    [`${changed(0, "Total")}\n${ROW}`, true],
    ...(
      [
        [5, "2024-02-30"],
        [7, "2024-01-31T24:00:00Z"],
        [10, "1.2 €"],
        [10, "5 £"],
        [0, '  "a"'],
      ] as const
    ).map(([index, value]): [string, boolean] => [changed(index, value), false]),
    [
      [
        changed(1, "1.5"),
        changed(1, "NA"),
        changed(2, "1.0000001"),
        changed(3, "1.234"),
        changed(5, "infinity"),
        changed(6, "1/2/24"),
        changed(10, "(5,00 €)"),
      ].join("\n"),
      true,
    ],
    [`Total;1050;;;;;;;;;\n${ROW}`, true],
    [`"x\ny"${ROW.slice(1)}\n\n${NAMES}\n ; \nb;2`, true],
    [`${ROW};extra`, false],
    [changed(1, "007"), true],
    [changed(8, "t"), true],
    [changed(2, "1e-70"), true],
    [changed(5, "2024-01-31 10:00"), true],
    [Array(500).fill(changed(0, "5")).join("\n"), true],
    [`${ROW}\r\n"x\r\ny"${ROW.slice(1)}\r${ROW}`, true],
  ])("gives the slow path's answer for a file that has %j far down", async (end, isFast) => {
    const [fast, slow] = await both(["Title", "", NAMES, ...rows, end, ...rows.slice(0, 40)].join("\n"));
    expect(fast).toEqual({ ...slow, isFast });
  });

  it.each([
    ["a total and a footnote", "Total;;1100;\r\n\r\nSource: a test", "totals in line 1102"],
    ["a total with no label", ";;1100;", "totals in line 1102"],
    ["a closing balance", "Balance;;5;\r\n;;;", "line 1102, has no date"],
    ["a total that does not add up", "Total;;1099;", undefined],
  ])("gives the slow path's answer for markers, percentages and %s", async (_, end, note) => {
    const lines = Array.from(
      { length: 1100 },
      (_, row) => `a;1/${row < 1050 ? 2 : 13}/2024;1;${row % 7 ? `${row}%` : "NA"}`,
    );
    const [fast, slow] = await both(["who;day;n;share", ...lines, end].join("\r\n"));
    expect(fast).toEqual({ ...slow, isFast: !!note });
    expect(fast).toMatchObject(note ? { notes: expect.stringContaining(note) } : { error: expect.any(String) });
  });

  it("gives the slow path's answer in another encoding", async () => {
    const content = Buffer.from(
      ["who;n", ...Array(1100).fill("Zo\xeb;5 \xa4"), "Total;5500 \xa4"].join("\r\n"),
      "latin1",
    );
    const [fast, slow] = await both(content, { encoding: "iso-8859-15" });
    expect(fast).toEqual({ ...slow, isFast: true });
    expect(fast).toMatchObject({ table: expect.arrayContaining([["Zoë", 5]]) });
  });

  it("finds a total that only a column left out shows, and says nothing of that column", async () => {
    const lines = ["who;n;price;zip", ...Array(1100).fill("a;1;2 €;01"), "a;1;n/a;x", "Total;;2200 €;"];
    const [fast, slow] = await both(lines.join("\n"), { columns: { n: {}, who: {} } });
    expect(fast).toEqual({ ...slow, isFast: true });
    expect(fast).toMatchObject({ notes: expect.stringMatching(/^Left out the totals in line 1103.*$/) });
  });

  it("is taken for hundreds of columns", async () => {
    const line = (cell: (index: number) => unknown) => Array.from({ length: 300 }, (_, index) => cell(index)).join();
    const content = [line((index) => `c${index}`), ...Array(500).fill(line((index) => index % 3 || "a"))].join("\n");
    expect(await read(content)).toMatchObject({ isFast: true, table: { length: 501 } });
  });

  it("does not guess the order of dates whose first rows read alike in both", async () => {
    const lines = [...Array(1050).fill("01/01/2024,1"), "01/02/2024,1"];
    await expect(read(["day,n", ...lines].join("\n"))).rejects.toThrow('"01/02/2024" in line 1052');
  });

  it("does not take numbers for text because words come first", async () => {
    const lines = Array.from({ length: 2500 }, (_, index) => `1,${index < 1010 ? "pending" : index}`);
    await expect(read(["a,b", ...lines].join("\n"))).rejects.toThrow('needs numbers, but has "pending" in line 2');
  });

  it("reads JSON too", async () => {
    const lines = Array(1010).fill('{"n":1.234,"day":"2024-01-31","who":"a"}').join("\n");
    const [fast, slow] = await Promise.all(
      [lines, lines.slice(-400).replace(/.*\n/, "")].map((text) => read(`${text}\n{"n":"NA"}`, {}, "a.jsonl")),
    );
    const last = [
      [1.234, "2024-01-31", "a"],
      [null, null, null],
    ];
    expect([fast?.isFast, fast?.table.slice(-2), slow?.table.slice(-2)]).toEqual([true, last, last]);
  });
});
