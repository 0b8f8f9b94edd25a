import { randomUUID } from "node:crypto";
import { html, raw } from "hono/html";

const STYLE = `
:root {
  color-scheme: light dark; font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
  --page: #f7f7f9; --card: #fff; --border: #e4e5ea; --strong: #cfd1d9; --text: #1a1b21; --muted: #585c69;
  --accent: #3d56d6; --on-accent: #fff; --warning: #935b00; --danger: #c02b33;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0b0c0e; --card: #141518; --border: #2b2d34; --strong: #3f424c; --text: #ebecf0; --muted: #a6aab6;
    --accent: #8fa2ff; --on-accent: #10132a; --warning: #edb75c; --danger: #ff8f8f;
  }
}
* { box-sizing: border-box; margin: 0; }
body { display: grid; place-items: center; min-height: 100dvh; padding: 16px; background: var(--page); color: var(--text); }
main {
  display: grid; gap: 16px; width: 100%; max-width: 440px; padding: clamp(20px, 6vw, 32px); overflow-wrap: anywhere;
  border: 1px solid var(--border); border-radius: 12px; background: var(--card);
}
h1 { font-size: 20px; font-weight: 600; line-height: 1.3; letter-spacing: -0.01em; }
p, dt, small { color: var(--muted); }
small { display: block; font-size: 13px; font-weight: 400; }
a { color: var(--accent); }
dl { border: 1px solid var(--border); border-radius: 8px; font-size: 14px; }
dl div { display: grid; grid-template-columns: 88px 1fr; gap: 12px; padding: 12px; }
dl div + div { border-top: 1px solid var(--border); }
dd { font-weight: 500; }
h1, dd { overflow: clip; }
.warning { color: var(--warning); }
[role="alert"] { color: var(--danger); }
form, label { display: grid; gap: 8px; }
.choices { grid-template-columns: 1fr 1fr; margin-top: 4px; }
button, input {
  min-height: 44px; padding: 0 12px; border: 1px solid var(--strong); border-radius: 8px;
  background: none; color: inherit; font: inherit;
}
button { font-weight: 500; cursor: pointer; }
button:hover { background: var(--page); }
button.primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
button.primary:hover { opacity: 0.9; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }`;

/** A form counts once, and after a double click the browser would show the refusal of the second. */
const SEND_ONCE = `
let sentAt = -Infinity;
addEventListener("submit", (event) => {
  if (event.timeStamp - sentAt < 3000) event.preventDefault();
  else sentAt = event.timeStamp;
});`;

export interface Page {
  title: string;
  /** From Hono's `html`, which escapes what it is given. */
  body: ReturnType<typeof html>;
  status?: number;
  /** Trusted code, which may fetch from the page's own origin. */
  script?: string;
}

/** A small page that loads nothing and cannot be framed. */
export async function renderPage({ title, body, status = 200, script = "" }: Page): Promise<Response> {
  const nonce = randomUUID();
  const page = await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style nonce="${nonce}">${raw(STYLE)}</style>
<main>${body}</main>
<script nonce="${nonce}">${raw(SEND_ONCE + script)}</script>`;
  const own = `'nonce-${nonce}'`;
  const headers = {
    "content-type": "text/html; charset=utf-8",
    // No form-action: browsers apply it to the redirect to the client too.
    "content-security-policy": `default-src 'none'; script-src ${own}; style-src ${own}; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'`,
    "x-frame-options": "DENY",
    // A client may wait for this window, and Helmet's policy would cut it off.
    "cross-origin-opener-policy": "unsafe-none",
    // With no-referrer, a form's Origin would be "null".
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
  };
  return new Response(page.toString(), { status, headers });
}
