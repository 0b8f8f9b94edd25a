import type { Generated } from "kysely";

export interface ThreadTables {
  oriel_threads: {
    id: string;
    owner_id: string;
    /** The claim of the run that has the thread. One that is set and no longer held was cut off. */
    run_holder: string | null;
    /** New at each save of a run. */
    revision: Generated<string>;
    state_json: string;
    interrupts_json: string;
    created_at: number;
    updated_at: number;
    /** From the first message, and null while there is none. */
    derived_title: string | null;
    given_title: string | null;
    given_title_folded: string | null;
    /** The last run that rewound the thread. */
    rewound_by: string | null;
  };
  oriel_messages: {
    thread_id: string;
    position: number;
    message_json: string;
    message_id: string;
    role: string;
    /** What a search looks in. */
    text_folded: string | null;
  };
}
