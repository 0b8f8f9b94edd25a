import { hash } from "node:crypto";

/** The longest name, and the only characters, that Anthropic, OpenAI and Google all accept. */
const MAX_LENGTH = 64;
const PORTABLE = /^(?!__proto__$)[a-zA-Z_][\w-]{0,63}$/;

/** A portable name that still reads like the original, and differs whenever the original does. */
export function hashedName(name: string): string {
  const suffix = `_${hash("sha256", name, "hex").slice(0, 8)}`;
  const readable = name.replace(/[^\w-]/g, "_").replace(/^(?![a-zA-Z_])/, "_");
  return readable.slice(0, MAX_LENGTH - suffix.length) + suffix;
}

/** The name that the model sees. It depends on nothing else that is attached, so old threads stay valid. */
export function modelToolName(serverId: string | undefined, toolName: string): string {
  const name = serverId === undefined ? toolName : `${serverId}__${toolName}`;
  return PORTABLE.test(name) ? name : hashedName(name);
}
