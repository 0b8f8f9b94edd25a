export interface SignInTables {
  /** One user's tokens for one server at one address. */
  oriel_sign_ins: {
    /** New with each sign-in, and kept by a refresh. */
    id: string;
    owner_id: string;
    server_id: string;
    /** An address can hold a key. */
    address_digest: string;
    sealed: string;
    /** Set once the server has found the tokens lacking: the scopes that it named, if any. */
    wanted_scope: string | null;
    /** Until then, one process is refreshing the tokens. */
    lease_until: number;
  };
  /** On PostgreSQL, at most one row: which key every process must have. */
  oriel_key: { id: 1; fingerprint: string };
  /** Sign-ins under way, our registrations as a client, and the servers' last challenges. */
  oriel_sign_in_records: {
    key: string;
    sealed: string;
    expires_at: number | null;
  };
}
