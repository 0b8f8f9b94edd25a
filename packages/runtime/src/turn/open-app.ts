import type { Context } from "@ag-ui/client";
import type { User } from "@oriel/app-kit";
import { bounded } from "../common/model-text.ts";
import { ownerIdOf } from "../membership.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import { appReport, MAX_CONTEXT_CHARACTERS } from "../views/view-reports.ts";
import type { ViewStore } from "../views/view-store.ts";
import type { OpenApp } from "../wire/index.ts";

/**
 * The app on screen beside the chat, and what the model is told of it. A view that is not the caller's, or whose app
 * has been removed since, counts as none: the message still deserves its answer.
 */
export async function openAppOf(
  props: { [Key in keyof OpenApp]?: unknown } | undefined,
  user: User,
  servers: AttachedServer[],
  views: ViewStore,
): Promise<{ server: AttachedServer; context: Context[] } | undefined> {
  const { oriel_open_view: viewId, oriel_open_context: text } = props ?? {};
  const view = typeof viewId === "string" ? await views.find(viewId) : undefined;
  if (view?.ownerId !== ownerIdOf(user) || view.threadId !== null) return undefined;
  const server = servers.find(({ id }) => id === view.serverId);
  if (!server) return undefined;
  const context = [
    {
      description: "The app that the user has open beside this chat",
      value: `${JSON.stringify(server.title)}, of the server ${server.id}. "This" and "here" are likely to mean what it shows.`,
    },
  ];
  if (text && typeof text === "string") context.push(appReport(server.title, bounded(text, MAX_CONTEXT_CHARACTERS)));
  return { server, context };
}
