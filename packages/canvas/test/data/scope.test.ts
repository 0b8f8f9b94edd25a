import { OrielError } from "@oriel/app-kit";
import { beforeAll, describe, expect, it } from "vitest";
import { BACKENDS, COUNT, type Opened, open } from "./support.ts";

const ORDERS = `SELECT * FROM (VALUES ('ana', 7, 'tea', 10), ('ana', 7, 'jam', 50), ('bo', 8, 'caviar', 4000),
  (NULL, NULL, 'salt', 1)) AS given(secret_owner, secret_team, item, amount)`;

const as = (scope: () => unknown) => ({ user: { id: "same", scope } });
const ownerIs = (owner: string) => as(async () => [{ column: "secret_owner", in: [owner] }]);

const SLIPS: Array<[string, () => unknown]> = [
  ["undefined", () => undefined],
  ["null", () => null],
  ["true", () => true],
  ["an empty list", () => []],
  ["a filter outside a list", () => ({ column: "secret_owner", in: ["ana"] })],
  ["a filter with no condition", () => [{ column: "secret_owner" }]],
  ["an undefined condition", () => [{ column: "secret_team", gte: 1, lte: undefined }]],
  ["an undefined value", () => [{ column: "secret_owner", in: [undefined] }]],
  ["a misspelt condition", () => [{ column: "secret_owner", notIn: [], eq: "ana" }]],
  ["an empty search", () => [{ column: "secret_owner", contains: "" }]],
  ["an unknown column", () => [{ column: "owner", notIn: ["bo"] }]],
  ["an id that only looks like a number", () => [{ column: "secret_team", in: ["007"] }]],
  ["a number as a bound on text", () => [{ column: "secret_owner", gte: 3 }]],
  ["a rejection", () => Promise.reject(new Error("secret"))],
];

for (const { backend, skip, sourceOf } of BACKENDS) {
  describe.skipIf(skip)(`a row scope on ${backend}`, () => {
    let data: Opened;

    beforeAll(async () => {
      const scope = ({ user }: any) => user.scope();
      data = await open({ ...(await sourceOf(ORDERS)), columns: { item: {}, amount: {} }, scope });
    });

    it("binds options, counts of pages and automatic bins, whoever asked first", async () => {
      const options = { dimensions: [{ column: "item" }], filters: [{ column: "item", contains: "a" }] };
      const bins = { dimensions: [{ column: "amount", bin: "auto" as const }], measures: [COUNT] };
      const seen = async (who: ReturnType<typeof as>) => [
        (await data.rows(options, who)).join(),
        (await data.table({}, { ...who, offset: 9 })).totalRows,
        (await data.table(bins, who)).columns[0]!.bin,
      ];
      expect(await seen(as(() => "all"))).toEqual(["caviar,jam,salt,tea", 4, 100]);
      expect(await seen(ownerIs("ana"))).toEqual(["jam,tea", 2, 1]);
      expect(await seen(ownerIs("bo"))).toEqual(["caviar", 1, 1]);
      expect(await seen(as(() => [{ column: "secret_owner", in: [] }]))).toEqual(["", 0, 1]);
    });

    it("answers alike for another user's value and for one that does not exist", async () => {
      for (const item of ["caviar", "nothing"]) {
        expect(await data.count([{ column: "item", in: [item, null] }], ownerIs("ana"))).toBe(0);
        expect(await data.count([{ column: "item", notIn: [item] }], ownerIs("ana"))).toBe(2);
      }
    });

    it("sends a long list as one value, whatever is in it", async () => {
      const strays = ["NULL", '","ana', "\\", "\ud800", ""];
      const teams = [8, 2 ** 31, 7.5, ...Array.from({ length: 20_000 }, (_, at) => 9 + at)];
      data.statements.length = 0;
      const inTeams = as(() => [{ column: "secret_team", in: teams }]);
      expect(await data.rows({ columns: ["item"] }, inTeams)).toEqual([["caviar"]]);
      expect(data.statements[0]?.values).toHaveLength(2);
      const items = ["tea", "jam", "salt", "tea", "jam", ...strays];
      expect(
        await data.count(
          [{ column: "item", notIn: items }],
          as(() => "all"),
        ),
      ).toBe(1);
    });

    it("keeps hidden columns out of queries, descriptions and errors", async () => {
      const column = "secret_owner";
      const attempts = [
        { columns: [column] },
        { dimensions: [{ column }] },
        { filters: [{ column, in: ["ana"] }] },
        { measures: [{ op: "max" as const, column }] },
        { measures: [{ ...COUNT, per: { ...COUNT, where: [{ column, in: ["bo"] }] } }] },
      ];
      for (const query of attempts) {
        await expect(data.table(query, ownerIs("ana"))).rejects.toThrow(/in data\. Its columns are: item, amount\.$/);
      }
      expect(JSON.stringify([data.engine.datasets, await data.table({}, ownerIs("ana"))])).not.toContain("secret");
    });

    it.each(SLIPS)("gives an error and reads nothing for %s", async (_, scope) => {
      data.statements.length = data.logs.length = 0;
      await expect(data.count([], as(scope))).rejects.toMatchObject({
        code: "scope_failed",
        message: expect.not.stringContaining("secret"),
      });
      expect(data.statements).toEqual([]);
      expect(data.logs).toEqual([expect.stringContaining('The row scope of "data" failed')]);
    });

    it("passes on the product's own refusal", async () => {
      const refusal = new OrielError("forbidden", "Ask for access first.", { status: 403 });
      const refused = as(() => Promise.reject(refusal));
      await expect(data.count([], refused)).rejects.toBe(refusal);
    });
  });
}
