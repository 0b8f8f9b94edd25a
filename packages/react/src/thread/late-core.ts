// Bundlers warn of a dynamic import of a module that is also imported statically, as `OrielProvider` does this one.
export { coreOf } from "./copilot-core.ts";
