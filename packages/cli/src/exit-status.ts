/** What any command exits with, besides 0. */
export const EXIT = {
  /** It ran, and what it tested or built is at fault. */
  failed: 1,
  /** A mistake in the command or in a file that it names, a busy port or no browser. */
  notStarted: 2,
  interrupted: 130,
};
