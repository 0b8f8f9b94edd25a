export type { ConnectedClient } from "./connections.ts";
export { openSignIn, type SignIn } from "./open-sign-in.ts";
export { type SignInOptions, signInSchema } from "./options.ts";
