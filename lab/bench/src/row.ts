/** Does the row's work once and returns the figure. It throws when the answer that it got is wrong. */
export type Sample = () => Promise<number>;

/** What a row's set-up may use. */
export interface Scope {
  /** A scratch directory that all rows of one run share. */
  directory: string;
  /** Registers a clean-up for the end of the row. They run last to first. */
  defer(cleanUp: () => unknown): void;
}

export interface Condition {
  /** What was asked and what was found, for the table. */
  text: string;
  isMet: boolean;
}

export interface Contenders {
  subject: Sample;
  baseline: Sample;
  /** The same work with nothing in between, which shows the best that either could do. */
  floor?: Sample;
  /** A second part of the goal, judged after the last sample. */
  condition?(): Condition;
}

/** One line of the table. To add one, write a file in `rows/` and list it in `rows/index.ts`. */
export interface Row {
  id: string;
  title: string;
  /** More is better for `calls/s`, and less for the others. */
  unit: "ms" | "kB" | "MiB" | "calls/s";
  /** Names the baseline, unless it is stock CopilotKit. */
  against?: string;
  /** How many times better than the baseline Oriel should be, a ceiling for its figure, or for its excess over the baseline. */
  goal?: { ratio: number } | { atMost: number } | { atMostMore: number };
  /** It is slow or says little more than another row, and runs only when a filter is its whole id. */
  isOptIn?: boolean;
  /** Why this machine cannot run it. */
  skip?: string;
  samples: number;
  /** The most unrecorded samples that each contender takes first. Warming up also ends after a fixed time. */
  warmUps: number;
  setUp(scope: Scope): Promise<Contenders>;
}
