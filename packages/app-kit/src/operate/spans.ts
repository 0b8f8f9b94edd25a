import {
  type Attributes,
  context,
  propagation,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  trace,
} from "@opentelemetry/api";
import type { LogEvent } from "kysely";
import { OrielError } from "../errors.ts";

/** Baggage is left out: it is the product's own, and may name a user. */
const TRACE_FIELDS = ["traceparent", "tracestate"];
const TOOL_NAME = /^[\w./-]{1,128}$/;

const tracer = () => trace.getTracer("oriel");

export interface SpanFacts {
  kind?: "INTERNAL" | "CLIENT" | "SERVER";
  attributes?: Attributes;
  /** Work that ends because this aborted has not failed. */
  signal?: AbortSignal;
  /** The `_meta` of an MCP request, which may name the caller's span. */
  meta?: object;
}

/** Records only the kind of failure, because a message can quote arguments and rows. */
export function markFailed(span: Span, error: unknown): void {
  const type = OrielError.isInstance(error) ? error.code : error instanceof Error ? error.name : "_OTHER";
  span.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR });
}

/** Runs work in a span under the current one. Nothing is recorded unless the product has registered an SDK. */
export function traced<Result>(
  name: string,
  { kind = "INTERNAL", attributes, signal, meta }: SpanFacts,
  work: (span: Span) => Promise<Result>,
): Promise<Result> {
  const parent = meta ? propagation.extract(context.active(), traceFieldsOf(meta)) : context.active();
  const span = tracer().startSpan(name, { kind: SpanKind[kind], attributes }, parent);
  if (!trace.isSpanContextValid(span.spanContext())) return work(span);
  return context.with(trace.setSpan(parent, span), async () => {
    try {
      return await work(span);
    } catch (error) {
      if (signal?.aborted) span.setAttribute("oriel.stopped", true);
      else markFailed(span, error);
      throw error;
    } finally {
      span.end();
    }
  });
}

/** Either side of an MCP `tools/call`. The name comes from the caller, so one that is no tool's name is left out. */
export function tracedToolCall<Result extends object>(
  tool: string,
  facts: SpanFacts,
  work: (span: Span) => Promise<Result>,
): Promise<Result> {
  const name = TOOL_NAME.test(tool) ? tool : undefined;
  const attributes = {
    "mcp.method.name": "tools/call",
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": name,
    ...facts.attributes,
  };
  return traced(name ? `tools/call ${name}` : "tools/call", { ...facts, attributes }, async (span) => {
    const result = await work(span);
    if ("isError" in result && result.isError) {
      span.setAttribute("error.type", "tool_error").setStatus({ code: SpanStatusCode.ERROR });
    }
    return result;
  });
}

function traceFieldsOf(carrier: object) {
  const isField = ([key, value]: [string, unknown]) => TRACE_FIELDS.includes(key) && typeof value === "string";
  return Object.fromEntries(Object.entries(carrier).filter(isField));
}

/** Adds the current span to the `_meta` of an MCP request, so that the server can go on with the trace. */
export function withTrace(meta: Record<string, unknown> | undefined): Record<string, unknown> | undefined {
  if (!trace.getActiveSpan()) return meta;
  const carrier = {};
  propagation.inject(context.active(), carrier);
  return { ...meta, ...traceFieldsOf(carrier) };
}

/** For work that a request only wakes, and that would otherwise appear in its trace. */
export const untraced = <Result>(work: () => Result): Result => context.with(ROOT_CONTEXT, work);

/** Kysely's `log`. A query outside any span, such as a timer's, would be a trace of its own, and gets none. */
export const queryTracer = (system: "sqlite" | "postgresql") => (event: LogEvent) => {
  if (!trace.getActiveSpan()?.isRecording()) return;
  const operation = /\w+/.exec(event.query.sql)?.[0].toUpperCase();
  const table = /"(oriel_\w+)"/.exec(event.query.sql)?.[1];
  const span = tracer().startSpan([operation, table].join(" ").trim(), {
    kind: SpanKind.CLIENT,
    startTime: performance.now() - event.queryDurationMillis,
    attributes: { "db.system.name": system, "db.operation.name": operation, "db.collection.name": table },
  });
  if (event.level === "error") markFailed(span, event.error);
  span.end(performance.now());
};
