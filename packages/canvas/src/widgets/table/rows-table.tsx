import { ArrowDown, ArrowUp } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useLayoutEffect, useMemo, useRef } from "react";
import type { ResultColumn, Table, TableView, Value } from "../../model/data.ts";
import { isSelected, selectionAfterClick } from "../../model/marks.ts";
import type { Sort } from "../../model/query.ts";
import { formatValue } from "../format/format-value.ts";
import { clearOnEscape, isActivation, moveFocus } from "../keys.ts";
import { isAdding, keyColumns, markAttributes } from "../rows.ts";
import type { WidgetProps } from "../widget-props.ts";
import { Pager, type Paging } from "./pager.tsx";

interface RowsTableProps extends Pick<WidgetProps, "width" | "height" | "locale" | "view" | "onView"> {
  /** The rows of this page. */
  data: Table;
  paging: Paging;
  label?: string;
  /** The order that the rows have when the view asks for none. */
  ownSort?: Sort;
  /** Makes the rows marks of a widget. */
  marks?: Pick<WidgetProps, "selection" | "onSelect">;
}

const isFigure = ({ type, part, bin }: ResultColumn) => type === "number" && !part && !bin;

/** Gives the fractions of a measure equal decimals, so that their points line up. */
function aligned(column: ResultColumn, values: Value[]): ResultColumn {
  const { style = "number", decimals, currency } = column.format ?? {};
  if (column.role !== "measure" || decimals !== undefined || currency || style === "compact") return column;
  const scale = style === "percent" ? 100 : 1;
  const sizes = values.flatMap((value) => (typeof value === "number" && value ? Math.abs(value * scale) : []));
  if (sizes.every(Number.isInteger) || sizes.some((size) => size < 0.05)) return column;
  return { ...column, format: { ...column.format, decimals: style === "percent" ? 1 : 2 } };
}

/** A header's clicks go from its likelier order to the other, and then back to the rows' own. */
function viewAfterClick(column: ResultColumn, view: TableView, shown: Sort[number] | undefined): TableView {
  const descendingFirst = column.role === "measure";
  if (shown?.by !== column.name) return { sort: [{ by: column.name, descending: descendingFirst }] };
  if (view.sort?.length && Boolean(shown.descending) !== descendingFirst) return {};
  return { sort: [{ by: column.name, descending: !shown.descending }] };
}

export function RowsTable(props: RowsTableProps) {
  const { data, paging, locale, view, onView, marks, width, height } = props;
  const { columns, rows } = data;
  const keys = keyColumns(columns);
  const selectable = keys[0]?.role === "dimension" ? marks : undefined;
  const [sort] = view.sort?.length ? view.sort : (props.ownSort ?? []);

  const cells = useMemo(() => {
    const shown = columns.map((column, at) =>
      aligned(
        column,
        rows.map((row) => row[at] ?? null),
      ),
    );
    return rows.map((row) => shown.map((column, at) => formatValue(row[at] ?? null, column, locale)));
  }, [columns, rows, locale]);

  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scroller.current?.scrollTo({ top: 0 });
  }, [paging.index, sort?.by, sort?.descending]);

  function rowProps(row: Value[], index: number) {
    if (!selectable) return;
    const { selection, onSelect } = selectable;
    const select = (event: MouseEvent | KeyboardEvent) =>
      onSelect(selectionAfterClick(keys, row, selection, isAdding(event)));
    const isIn = isSelected(keys, row, selection);
    return {
      tabIndex: index === 0 ? 0 : -1,
      "aria-selected": isIn && selection.length > 0,
      "data-dimmed": isIn ? undefined : "",
      onClick: select,
      onKeyDown(event: KeyboardEvent<HTMLElement>) {
        clearOnEscape(event, { selection, onSelect });
        if (!isActivation(event)) return moveFocus(event, "tr");
        event.preventDefault();
        select(event);
      },
    };
  }

  return (
    <div className="oriel-table" style={{ width, height }}>
      <div className="oriel-table-scroller" ref={scroller}>
        <table aria-label={props.label} {...(selectable && { role: "grid", "aria-multiselectable": true })}>
          <thead>
            <tr>
              {columns.map((column) => {
                const order = sort?.by === column.name ? (sort.descending ? "descending" : "ascending") : undefined;
                const Arrow = order === "ascending" ? ArrowUp : ArrowDown;
                return (
                  <th key={column.name} scope="col" aria-sort={order} data-figure={isFigure(column) || undefined}>
                    <button type="button" onClick={() => onView(viewAfterClick(column, view, sort))}>
                      <span title={column.description ?? column.label}>{column.label}</span>
                      <Arrow size={12} aria-hidden />
                    </button>
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, index) => (
              <tr key={index} {...(marks && markAttributes(keys.length, row))} {...rowProps(row, index)}>
                {columns.map((column, at) => (
                  <td
                    key={column.name}
                    data-figure={isFigure(column) || undefined}
                    data-empty={row[at] === null || row[at] === "" || undefined}
                    title={column.type === "string" ? cells[index]?.[at] : undefined}
                  >
                    {cells[index]?.[at]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Pager {...paging} isCut={data.truncated} locale={locale} onPage={(page) => onView({ ...view, page })} />
    </div>
  );
}
