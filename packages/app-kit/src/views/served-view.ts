import { hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { Hono } from "hono";
import { etag } from "hono/etag";
import { SHELL } from "../client/wire.ts";
import { messageOf, OrielError } from "../errors.ts";
import { APP_MIME_TYPE, type Bundle, directoryOf, FILES, metaOf, type View } from "./view.ts";
import { viewPage } from "./view-page.ts";

const HASH = /\/[0-9a-f]{12}$/;
const DAY_MS = 86_400_000;

export const hashOf = (...parts: string[]) => hash("sha256", parts.join("\0"), "hex").slice(0, 12);

type Described = View & Required<Pick<View, "uri" | "title" | "description">>;

/** One view as an MCP resource. Hosts cache by address, so the address that they are given names the content. */
export class ServedView {
  readonly #view: Described;
  readonly #humanOnly: readonly string[];
  #bundle: Bundle | OrielError = { script: "", style: "" };
  #hash = "";

  constructor(view: Described, humanOnly: readonly string[]) {
    this.#view = view;
    this.#humanOnly = humanOnly;
  }

  /** Reads the built files, once: a deployment that replaces them must not change what this hash stands for. */
  async load(name: string): Promise<void> {
    const { source = "", directory = directoryOf(source), optional } = this.#view;
    const read = (file: string) => readFile(join(directory, file), "utf8");
    try {
      this.show({ script: await read(FILES.script), style: await read(FILES.style) });
    } catch (cause) {
      const fix = source ? `Run \`oriel build ${source}\`, or set \`dev: true\`.` : "Check its `directory`.";
      const reason = (cause as { code?: string }).code ?? messageOf(cause);
      const place = optional ? "" : ` in ${resolve(directory)}`;
      const message = `The view "${name}" has no readable ${FILES.script} and ${FILES.style}${place} (${reason}). ${fix}`;
      const missing = new OrielError("view_missing", message, { status: 500, cause });
      if (!optional) throw missing;
      this.show(missing);
    }
  }

  show(bundle: Bundle | OrielError): void {
    this.#bundle = bundle;
    const code = OrielError.isInstance(bundle) ? [] : [bundle.script, bundle.style];
    const frame = viewPage(this.#view.title, { script: "", style: "" }, this.#humanOnly);
    this.#hash = hashOf(...code, frame, this.#view.assetsUrl ?? "", JSON.stringify(metaOf(this.#view)));
  }

  get uri(): string {
    return `${this.#view.uri}/${this.#hash}`;
  }

  get resource() {
    const { title, description } = this.#view;
    return { uri: this.uri, name: title, title, description, mimeType: APP_MIME_TYPE, _meta: metaOf(this.#view) };
  }

  get templates() {
    const { links = [], title, uri } = this.#view;
    const _meta = { [`${SHELL}view`]: uri, [`${SHELL}link`]: true };
    return links.map((uriTemplate) => ({ uriTemplate, name: title, _meta }));
  }

  /** Old conversations ask for old hashes. They get today's page, which is the one that fits today's actions. */
  answers(uri: string): boolean {
    return uri === this.#view.uri || uri.replace(HASH, "") === this.#view.uri;
  }

  read(uri: string) {
    const { mimeType, _meta } = this.resource;
    const base = this.#view.assetsUrl?.replace(/\/+$/, "");
    // The hash is in the query, so that a cached shell never points at a file that a deployment has removed.
    const at = (file: string) => `${base}/${file}?v=${this.#hash}`;
    const assets = base ? { scriptUrl: at(FILES.script), styleUrl: at(FILES.style) } : this.#files();
    const text = viewPage(this.#view.title, assets, this.#humanOnly);
    return { contents: [{ uri, mimeType, _meta, text }], ttlMs: uri === this.uri ? DAY_MS : 0 };
  }

  /** The files that a shell loads. They hold no data and need no login. */
  routes(): Hono {
    const file = (text: string, type: string) =>
      new Response(text, {
        headers: {
          "Content-Type": `${type}; charset=utf-8`,
          "Cache-Control": "no-cache",
          "Cross-Origin-Resource-Policy": "cross-origin",
        },
      });
    return new Hono()
      .get(`/${FILES.script}`, etag(), () => file(this.#files().script, "text/javascript"))
      .get(`/${FILES.style}`, etag(), () => file(this.#files().style, "text/css"));
  }

  #files(): Bundle {
    if (OrielError.isInstance(this.#bundle)) throw this.#bundle;
    return this.#bundle;
  }
}
