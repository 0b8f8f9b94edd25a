import type { User } from "@oriel/app-kit";
import type { OwnTool } from "../catalogue/own-tool.ts";
import type { Toolbox } from "../catalogue/toolbox.ts";
import type { AttachedServer } from "../partners/attached-server.ts";
import { signInRequired } from "../partners/failure.ts";

/** Stands in for the tools of a server that lists none until the user has signed in. */
export function addSignInTool({ own }: Pick<Toolbox, "own">, server: AttachedServer, user: User): void {
  const { id, title, partner } = server;
  const tool: OwnTool = {
    // With no double underscore, it cannot be the name of a partner's tool.
    name: `sign_in_to_${id}`,
    title: "Sign in",
    description: `Asks the user to sign in to ${title}, whose tools you then get. Call it when the request needs ${title}.`,
    inputSchema: { type: "object", properties: {} },
    server,
    async answer() {
      if (partner.isSignedOut) throw signInRequired(title);
      await partner.connectionFor(user);
      return `The user is connected to ${title}, and its tools are now available.`;
    },
  };
  own.set(tool.name, tool);
}
