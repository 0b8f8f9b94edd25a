import { MessageSchema } from "@ag-ui/core/schemas";
import { isRecord } from "@oriel/app-kit/internal/untrusted";
import { z } from "zod";

/**
 * CopilotKit describes and prints every fault of a run's input, and 100,000 of them take more memory than a small
 * server has. So it is given no input that could have many more than this.
 */
const MAX_ENTRIES = 1000;

const lengthOf = (value: unknown) => (Array.isArray(value) ? value.length : 0);

/** A few are let through, since CopilotKit mends the older forms that it knows, and names the fault in the others. */
function hasFewDoubtful(messages: unknown[]): boolean {
  let doubtful = 0;
  return messages.every((message) => {
    const fields = Object.fromEntries(
      Object.entries(isRecord(message) ? message : {}).filter(([, value]) => value !== null),
    );
    const entries = 1 + lengthOf(fields.content) + lengthOf(fields.toolCalls);
    if (entries > MAX_ENTRIES || !MessageSchema.safeParse(fields).success) doubtful += entries;
    return doubtful <= MAX_ENTRIES;
  });
}

const shortList = z.array(z.unknown()).max(MAX_ENTRIES).nullish();

export const runLists = {
  messages: z
    .array(z.unknown())
    .refine(hasFewDoubtful, `more than ${MAX_ENTRIES} of them, or of their parts, are not AG-UI's`),
  tools: shortList,
  context: shortList,
  resume: shortList,
};
