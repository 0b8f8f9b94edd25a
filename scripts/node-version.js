/** Ends the process on a Node outside `engines`, where the first sign would be an error from some dependency. */
export function requireSupportedNode() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  console.error(`Oriel needs Node 20.19, or 22.12 or later, and this is ${process.versions.node}.`);
  process.exit(2);
}
