import { randomUUID } from "node:crypto";

/** Carries JSON between processes, in the order of sending. Nothing is stored, so it says what to read again. */
export interface Channel<Message> {
  /** Reaches the other processes, and not this one. */
  send(message: Message): void;
  listen(listener: (message: Message) => void): () => void;
}

/** The processes that run one service on one database, as one of them sees it. */
export interface Processes {
  /** This one, for rows that say who holds them. It is new at every start. */
  readonly id: string;
  /** Whether there can be others. */
  readonly isShared: boolean;
  /** False as soon as a process has died, and soon after it has frozen or lost the database. After an outage it waits a moment. */
  isAlive(id: string): Promise<boolean>;
  channel<Message>(name: string): Channel<Message>;
  /** Calls back when messages may have been lost, so that whatever they keep fresh is read again. */
  onGap(listener: () => void): () => void;
}

/** A SQLite file serves one process, so any other holder has died. */
export function alone(): Processes {
  const id = randomUUID();
  const listen = () => () => {};
  return {
    id,
    isShared: false,
    isAlive: async (other) => other === id,
    channel: () => ({ send() {}, listen }),
    onGap: listen,
  };
}
