import type { ContentBlock } from "@modelcontextprotocol/client";
import { sliceText } from "@oriel/app-kit/internal/untrusted";

function blockText(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") return `[Link to ${block.name}: ${block.uri}]`;
  if (block.type !== "resource") return `[${block.mimeType} content, not shown]`;
  return "text" in block.resource ? block.resource.text : `[The file ${block.resource.uri}, not shown]`;
}

export function contentText(content: readonly ContentBlock[] = []): string {
  return content.map(blockText).join("\n");
}

/** Cuts a text to `limit` characters, and says so. Providers refuse half of a surrogate pair, so that is replaced. */
export function bounded(text: string, limit: number): string {
  if (text.length <= limit) return text.toWellFormed();
  const kept = sliceText(text, 0, limit).toWellFormed();
  return `${kept}\n[Cut: ${text.length - kept.length} more characters are not shown.]`;
}

const MAX_RESULT_CHARACTERS = 50_000;

/** What the model reads of a result: its content, its structured content when it has no text, and never `_meta`. */
export function resultText(result: { content?: ContentBlock[]; structuredContent?: unknown }): string {
  const hasText = result.content?.some((block) => block.type === "text" && block.text.trim() !== "");
  const structured = hasText ? undefined : JSON.stringify(result.structuredContent);
  const text = [contentText(result.content), structured].filter(Boolean).join("\n");
  return bounded(text || "The tool returned no content.", MAX_RESULT_CHARACTERS);
}
