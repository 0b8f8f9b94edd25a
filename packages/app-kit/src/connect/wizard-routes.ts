import { type Context, Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { type ApiEnv, requireUser } from "../http/create-api.ts";
import { readJson } from "../http/read-json.ts";
import type { Options } from "../server/options.ts";
import { publicOrigin } from "../sign-in/addresses.ts";
import { loginAddress } from "../sign-in/built-in/routes.ts";
import type { Network } from "../sign-in/guarded-fetch.ts";
import type { SignIn } from "../sign-in/open-sign-in.ts";
import { publicUrlSchema } from "../sign-in/options.ts";
import { loggedInUser } from "../sign-in/product-login.ts";
import { AddressChecker } from "./address-checker.ts";
import { asset, page } from "./pages.ts";
import type { WizardSetup } from "./wire.ts";

const LOADING = html`<main>
    <p class="blank" role="status">Loading…</p>
    <noscript><p class="blank">This page needs JavaScript.</p></noscript>
  </main>`;

type WizardOptions = Pick<
  Options,
  "name" | "title" | "examplePrompts" | "basePath" | "identify" | "allowedOrigins" | "signIn"
> &
  Partial<Pick<Options, "description" | "connect">>;

/** For a service with several MCP addresses, each with a page of its own. */
interface Places {
  /** The path of the page that a request is for. */
  rootOf?(context: Context<ApiEnv>): string;
  /** What that page says in place of the service's own name and address. */
  setupOf?(context: Context<ApiEnv>): Promise<Partial<WizardSetup>>;
  /** The path of any one page, through which addresses are checked. */
  proofsAt?: string;
}

/** The page at `<basePath>/connect`. It takes the product's login only: one client must not list or revoke another. */
export function wizardRoutes(
  options: WizardOptions,
  signIn: SignIn,
  { network, ...places }: Places & { network?: Network } = {},
): Hono<ApiEnv> {
  const { name, title, description, examplePrompts, basePath, identify } = options;
  const { publicUrl } = options.signIn;
  const loginUrl = options.signIn.issuer === undefined ? options.signIn.loginUrl : undefined;
  const { proofsAt = `${basePath}/connect`, rootOf = () => proofsAt, setupOf } = places;
  const checker = new AddressChecker(`${proofsAt}/proof`, signIn.checks, network);

  return new Hono<ApiEnv>()
    .get("/", async (context) => {
      const request = context.req.raw;
      const root = rootOf(context);
      if (loginUrl && !(await loggedInUser(identify, request, context.env?.incoming))) {
        return context.redirect(loginAddress(loginUrl, publicOrigin(request, publicUrl), root));
      }
      return page(context, { title: `Connect to ${title}`, root, script: "wizard", main: LOADING });
    })
    .get("/assets/:name", asset)
    .get("/proof/:word", async (context) => {
      await checker.arrive(context.req.param("word"), publicOrigin(context.req.raw, publicUrl));
      return context.body(null, 204);
    })
    .use(...requireUser(options), (context, next) => {
      context.header("cache-control", "no-store");
      return next();
    })
    .get("/setup", async (context) => {
      const { user } = context.var;
      const app = { name, title, description, examplePrompts, publicUrl, mcpPath: `${basePath}/mcp` };
      const extras = { ...(await options.connect?.({ user })), ...(await setupOf?.(context)) };
      return context.json({ ...app, ...extras, userName: user.name || user.id } satisfies WizardSetup);
    })
    .get("/clients", async (context) => context.json(await signIn.clients(context.var.user)))
    .delete("/clients/:id", async (context) => {
      return context.json({ revoked: await signIn.revoke(context.var.user, context.req.param("id")) });
    })
    .post("/check", async (context) => {
      const { origin } = await readJson(context, z.object({ origin: z.string().max(300).pipe(publicUrlSchema) }));
      return context.json(await checker.check(origin));
    });
}
