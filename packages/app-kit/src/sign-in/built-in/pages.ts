import { html } from "hono/html";
import { renderPage } from "../../http/page.ts";
import type { User } from "../../user.ts";
import { isLoopback } from "../addresses.ts";
import { redirectHost } from "./client-metadata.ts";

interface Consent {
  title: string;
  user: User;
  name: string;
  /** The host of the client's metadata document: the one thing about a client that we have checked. */
  publisher: string | undefined;
  redirectUri: string;
  resource: string;
  maxAgeS: number;
  action: string;
  ticket: string;
}

function duration(seconds: number): string {
  const [size, unit] = seconds >= 2 * 86_400 ? [86_400, "day"] : seconds >= 3600 ? [3600, "hour"] : [60, "minute"];
  return Math.ceil(seconds / size).toLocaleString("en", { style: "unit", unit, unitDisplay: "long" });
}

export function consentPage({ title, user, name, publisher, redirectUri, resource, maxAgeS, action, ticket }: Consent) {
  const isLocal = !/^https?:/i.test(redirectUri) || isLoopback(redirectUri);
  const origin = publisher
    ? html`<small>Published by ${publisher}</small>`
    : html`<small class="warning">Unverified: the client chose this name itself</small>`;
  return renderPage({
    title: `Connect to ${title}`,
    body: html`<h1>Connect <bdi>${name}</bdi> to ${title}?</h1>
<p>It will be able to see and change what you can in ${title}, for up to ${duration(maxAgeS)} or until you disconnect it.</p>
<dl>
<div><dt>Client</dt><dd><bdi>${name}</bdi>${origin}</dd></div>
<div><dt>Returns to</dt><dd>${redirectHost(redirectUri)}${isLocal && html`<small>An app on this device</small>`}</dd></div>
<div><dt>Signed in as</dt><dd><bdi>${user.name || user.id}</bdi></dd></div>
<div><dt>Access to</dt><dd>${resource.replace(/^https?:\/\//, "")}</dd></div>
</dl>
<small>Allow this only if you have just started connecting it yourself.</small>
<form class="choices" method="post" action="${action}">
<input type="hidden" name="ticket" value="${ticket}">
<button name="answer" value="deny">Deny</button>
<button name="answer" value="allow" class="primary">Allow</button>
</form>`,
  });
}

export function signedOutPage(title: string, returnTo: string) {
  return renderPage({
    title: `Sign in to ${title}`,
    status: 401,
    body: html`<h1>Sign in to ${title} first</h1>
<p>A client wants to connect to your account, but you are not signed in at this address in this browser.</p>
<p><a href="/" target="_blank" rel="noopener">Sign in from a new tab</a>, then come back and <a href="${returnTo}">continue</a>.</p>`,
  });
}

export function failurePage({ message, status }: { message: string; status: number }) {
  return renderPage({ title: "Not connected", status, body: html`<h1>Not connected</h1><p>${message}</p>` });
}
