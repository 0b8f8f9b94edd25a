export interface SessionTables {
  /** One owner's MCP session with one server under one credential. */
  oriel_partner_sessions: {
    /** Ours, and new with each session. The server's id for it is a secret, and is sealed. */
    id: string;
    owner_id: string;
    /** A digest of the server's id, its address and the credential, which is the same in every process. */
    scope: string;
    server_id: string;
    /** A digest of the entry's `endpointKey`, by which an install's sessions are found. */
    endpoint: string;
    /** The sign-in whose tokens it uses, or the loan of one. */
    sign_in_id: string | null;
    sealed: string;
    /** In any process, to within a minute. */
    used_at: number;
  };
}
