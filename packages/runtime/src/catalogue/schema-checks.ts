import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import { OrielError } from "@oriel/app-kit";
import { SchemaFaults } from "@oriel/app-kit/internal/untrusted";

/** Checks a call's arguments and its result against the tool's schemas. */
export class SchemaChecks {
  private readonly faults = new SchemaFaults();

  requireArguments(serverId: string, { inputSchema }: Tool, args: unknown): void {
    const fault = this.faults.faultOf(`${serverId} input`, inputSchema, args ?? {});
    if (!fault) return;
    const message = "The arguments do not fit the tool's schema, so the call was not made.";
    throw new CheckFailed("invalid_arguments", message, fault);
  }

  /** Gives the result back, if it is what the tool promised. */
  checkedResult(serverId: string, { outputSchema }: Tool, result: CallToolResult): CallToolResult {
    if (!outputSchema || result.isError) return result;
    const { structuredContent } = result;
    const fault =
      structuredContent === undefined
        ? "It has no structured content."
        : this.faults.faultOf(`${serverId} output`, outputSchema, structuredContent);
    if (!fault) return result;
    const text = `The tool ran, but its result does not fit its own output schema. ${fault}`;
    return { isError: true, content: [{ type: "text", text }] };
  }
}

export class CheckFailed extends OrielError {
  /** For the model. It can quote a value or a server, so it stays out of the message, which the audit log keeps. */
  readonly fault: string;

  constructor(code: string, message: string, fault: string) {
    super(code, message);
    this.fault = fault;
  }
}
