import { renderPage } from "@oriel/app-kit/internal/http";
import { html } from "hono/html";

/** The address holds the code, which has no place in the browser's history. */
const FORGET_ADDRESS = `history.replaceState(null, "", location.pathname);`;
const CLOSE = `${FORGET_ADDRESS} setTimeout(() => window.close(), 800);`;

/** Only the page that began the sign-in answers, and only to the window that it opened. A forwarded link stops here. */
const CONFIRM = `
const { pageOrigin } = document.querySelector("p").dataset;
const say = (text) => { document.querySelector("p").textContent = text; };
const silence = setTimeout(() => say("This window was not opened by the chat. Close it, and choose Connect there."), 3000);
addEventListener("message", async ({ source, origin, data }) => {
  if (!source || source !== opener || origin !== pageOrigin || data?.type !== "oriel-sign-in") return;
  clearTimeout(silence);
  opener = null;
  const answer = await (await fetch(location.href, { method: "POST" })).json();
  if (answer.url) location.replace(answer.url);
  else say(answer.message);
});
opener?.postMessage({ type: "oriel-sign-in" }, pageOrigin);`;

interface Page {
  title: string;
  text: string;
  script: string;
  status?: number;
  pageOrigin?: string;
}

function page({ text, pageOrigin = "", ...rest }: Page): Promise<Response> {
  const body = html`<h1>${rest.title}</h1><p role="status" data-page-origin="${pageOrigin}">${text}</p>`;
  return renderPage({ ...rest, body });
}

export const confirmPage = (title: string, pageOrigin: string | undefined) =>
  page({ title: `Connect to ${title}`, text: "Opening its sign-in page…", script: CONFIRM, pageOrigin });

export const connectedPage = (title: string) =>
  page({ title: `Connected to ${title}`, text: "You can close this window and return to the chat.", script: CLOSE });

/** Stays open, to be read. */
export const failurePage = ({ message, status }: { message: string; status: number }) =>
  page({ title: "Not connected", text: message, script: FORGET_ADDRESS, status });
