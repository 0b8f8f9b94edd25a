import picocolors from "picocolors";

// On a pipe `isTTY` is undefined, which picocolors takes as leave to guess, and it guesses colour under CI.
export const colours = picocolors.createColors(process.stdout.isTTY === true && process.stdout.hasColors());
