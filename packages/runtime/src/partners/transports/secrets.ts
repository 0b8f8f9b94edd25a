import type { ServerConfig } from "../config/server-config.ts";

const HIDDEN = "[hidden]";
const SECRET_NAME = /(key|token|secret|pass(word|wd)?|auth(orization)?|cookie|credentials?|sig(nature)?|(\b|_)pat)$/i;
/** Shorter values occur in ordinary text, which hiding them would garble. */
const SHORTEST = { secretInError: 6, otherInError: 8, secretAnywhere: 12 };
/** A `headers` function may mint a token for each request. */
const MAX_RECENT = 64;

interface Secret {
  text: string;
  isHiddenAnywhere: boolean;
}

function secretsIn(name: string, value: string): Secret[] {
  const isSecret = SECRET_NAME.test(name);
  const bare = value.replace(/^\s*(bearer|basic|token|dpop)\s+/i, "").trim();
  const parts = /^cookie$/i.test(name) ? bare.split(";").map((pair) => pair.slice(pair.indexOf("=") + 1)) : [bare];
  const own = parts
    .filter(({ length }) => length >= (isSecret ? SHORTEST.secretInError : SHORTEST.otherInError))
    .flatMap((part) =>
      [...new Set([part, new URLSearchParams({ _: part }).toString().slice(2), JSON.stringify(part).slice(1, -1)])].map(
        (text) => ({ text, isHiddenAnywhere: isSecret && part.length >= SHORTEST.secretAnywhere }),
      ),
    );
  return [...own, ...secretsInAddress(value)];
}

function secretsInAddress(address: string): Secret[] {
  const url = address.includes("://") ? URL.parse(address) : null;
  if (!url) return [];
  const asWritten = url.search.slice(1).split("&");
  return [
    ...secretsIn("password", url.password),
    ...[...url.searchParams].flatMap(([name, value]) => secretsIn(name, value)),
    ...asWritten.flatMap((pair) => secretsIn(pair.split("=", 1).join(), pair.slice(pair.indexOf("=") + 1))),
    // Some services put the key in the path.
    ...url.pathname.split("/").flatMap((part) => (part.length >= SHORTEST.secretAnywhere ? secretsIn("", part) : [])),
  ];
}

/** Most arguments are paths and package names, which an error needs, so only those named as secrets count. */
function secretsInArguments(args: string[]): Secret[] {
  return args.flatMap((arg, index) => {
    const [, name = args[index - 1] ?? "", value = arg] = /^([\w-]+)(?:=|:(?!\/\/))(.+)$/s.exec(arg) ?? [];
    return SECRET_NAME.test(name) ? secretsIn(name, value) : secretsInAddress(value);
  });
}

/**
 * The credentials that one connection has given its server, to be taken out of whatever the server says. An error
 * loses every value that could be one. Anything else loses only long values that are named as secrets.
 */
export class Secrets {
  private readonly fixed: Secret[];
  private readonly recent = new Map<string, Secret[]>();
  private longestFirst: Secret[] | undefined;

  constructor(config: ServerConfig) {
    const named = "url" in config ? config.headers : "command" in config ? config.env : undefined;
    this.fixed = [
      ...Object.entries(typeof named === "object" ? named : {}).flatMap(([name, value]) => secretsIn(name, value)),
      ...("url" in config ? secretsInAddress(config.url) : []),
      ...("command" in config ? secretsInArguments(config.args ?? []) : []),
    ];
  }

  /** Takes note of a header as it is sent. */
  learn(name: string, value: string): void {
    const key = `${name} ${value}`;
    const known = this.recent.get(key);
    this.recent.delete(key);
    this.recent.set(key, known ?? secretsIn(name, value));
    if (known) return;
    if (this.recent.size > MAX_RECENT) this.recent.delete(this.recent.keys().next().value as string);
    this.longestFirst = undefined;
  }

  hide(text: string, { isError }: { isError: boolean }): string {
    if (text.length < (isError ? SHORTEST.secretInError : SHORTEST.secretAnywhere)) return text;
    this.longestFirst ??= [this.fixed, ...this.recent.values()].flat().sort((a, b) => b.text.length - a.text.length);
    let safe = text;
    for (const secret of this.longestFirst) {
      if (isError || secret.isHiddenAnywhere) safe = safe.replaceAll(secret.text, HIDDEN);
    }
    return safe;
  }
}
