import { AIRLINE } from "../../airline/flights.ts";
import type { Account } from "../../airline/session.ts";

export function RowScope({ account: { airport } }: { account: Account }) {
  return (
    <span className="tag" title="The server applies this account's row scope to every query">
      {airport ? `Only flights from ${airport}` : "You see all rows"}
    </span>
  );
}

export function DataCredit({ ownData }: { ownData: string[] }) {
  return (
    <footer className="data-credit">
      {ownData.length > 0 && `Your own data: ${ownData.join(", ")}. The sample: `}
      Real US flights of 2001, not {AIRLINE.name}'s. Source:{" "}
      <a href="https://www.transtats.bts.gov/" target="_blank" rel="noreferrer">
        US Bureau of Transportation Statistics
      </a>
      , through vega-datasets.
    </footer>
  );
}
