import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createCanvasServer } from "@oriel/canvas/server";

/** Made-up orders. `north` may see only that region's. */
export const SALES = `day,region,product,amount
2024-01-01,North,Tea,10
2024-01-20,South,Tea,20
2024-02-10,North,Coffee,30
2024-02-11,South,Cocoa,40
2024-04-05,North,Tea,50
2024-04-30,West,Coffee,60
`;

const revenue = { op: "sum", column: "amount" };
const by = (dimension) => ({ dataset: "sales", dimensions: [dimension], measures: [revenue] });

export const SALES_BOARD = {
  title: "Sales",
  widgets: [
    { id: "revenue", type: "kpi", title: "Revenue", query: by({ column: "day", grain: "month" }) },
    { id: "regions", type: "bar", title: "By region", query: by({ column: "region" }) },
    { id: "products", type: "table", title: "By product", query: by({ column: "product" }) },
  ],
  variables: [{ id: "product", type: "multiSelect", dataset: "sales", column: "product" }],
};

const userOf = (request: Request) => {
  const id = /user=(\w+)/.exec(request.headers.get("Cookie") ?? "")?.[1];
  return id ? { id } : null;
};

export async function startSales(options = {}) {
  const folder = mkdtempSync(join(tmpdir(), "oriel-sales-"));
  const file = join(folder, "sales.csv");
  writeFileSync(file, SALES);
  const logged: string[] = [];
  const log = (message: string) => void logged.push(message);
  const all = {
    identify: userOf,
    database: join(folder, "canvas.db"),
    datasets: {
      sales: { file, scope: ({ user }) => (user.id === "north" ? [{ column: "region", in: ["North"] }] : "all") },
    },
    urlOf: (id: string) => `https://product.example/dashboards/${id}`,
    logger: { info() {}, warn: log, error: log },
    ...options,
  };
  const sales = {
    file,
    logged,
    canvas: await createCanvasServer(all),
    async restart(changes = {}) {
      await sales.canvas.close();
      sales.canvas = await createCanvasServer({ ...all, ...changes });
    },
    async close() {
      await sales.canvas.close();
      rmSync(folder, { recursive: true });
    },
  };
  return sales;
}
