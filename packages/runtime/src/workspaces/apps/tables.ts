import type { AppListing, AppReview } from "../../wire/index.ts";

/** A tool with a global entry point. */
export interface EntryTool {
  name: string;
  title: string;
  resourceUri?: string;
}

/** What is kept of the review that an admin agreed to. */
export interface Reviewed extends Pick<AppReview, "host" | "csp" | "permissions"> {
  listing: AppListing;
  /** Absent when the server lists its tools to each person who signs in. */
  entryTools?: EntryTool[];
  /** Domains that it declared and was not given, which a new review would not change. */
  refusedDomains: string[];
}

export interface InstallRow {
  workspace_id: string;
  server_id: string;
  /** New with each install, and kept by a new review. */
  id: string;
  /** The order of installing, which is the order of claiming routes. */
  position: number;
  /** Null for an app from the catalogue. An address can hold a key. */
  sealed_address: string | null;
  reviewed_json: string;
  /** 1 once a page has asked for more than was reviewed. */
  needs_review: number;
  installed_by: string;
  installed_at: number;
}

export interface AppTables {
  oriel_installs: InstallRow;
  /** Reviews that an admin has been shown, and has not yet agreed to. */
  oriel_reviews: Pick<InstallRow, "id" | "workspace_id" | "server_id" | "sealed_address"> & {
    user_id: string;
    digest: string;
    expires_at: number;
  };
  /** The entry points that a member was last offered, so that they have their place before the server is contacted. */
  oriel_entry_points: { workspace_id: string; user_id: string; server_id: string; tools_json: string };
}
