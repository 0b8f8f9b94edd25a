import type { Logger, User } from "@oriel/app-kit";
import type { Inspector } from "../inspect/inspector.ts";
import type { Credential } from "../sign-in/sign-ins.ts";
import type { PageEvent } from "../wire/index.ts";
import type { ServerConfig } from "./config/server-config.ts";
import type { ConnectionEvents } from "./connections/connection.ts";
import type { ProcessLimit } from "./connections/process-limit.ts";
import type { SessionScope } from "./sessions/sessions.ts";

export interface PartnerOptions extends Pick<ConnectionEvents, "extensions"> {
  serverId: string;
  config: ServerConfig;
  /** Why its settings cannot be used. It is then never contacted. */
  mistake?: string;
  /** Set when the server is made for one user. */
  user?: User;
  /** The first user for whom a `servers` function chose its credential. Its tool list is not everybody's to see. */
  chosenFor?: string;
  credential?: Credential;
  /** Absent when its sessions are not stored. */
  sessions?: SessionScope;
  inspector?: Inspector;
  processes: ProcessLimit;
  logger: Logger;
  /** `owner` is set when the event concerns only that user's session. */
  notify(event: PageEvent, owner?: string): void;
}
