import { useLabels } from "../chat/labels.ts";

/** Every word on an ask's card. `server` and `tool` are titles, and `name` is the server's own name for a tool. */
export const ASK_LABELS = {
  askAnnouncement: (server: string) => `${server} is waiting for your answer.`,
  askExpired: "Not answered",

  approvalTitle: (tool: string) => `Allow “${tool}”?`,
  approvalByModel: (name: string, server: string) => `The assistant wants to call “${name}” on ${server}.`,
  approvalByApp: (name: string, server: string) => `The app wants to call “${name}” on ${server}.`,
  approvalDestructive: "This may delete or overwrite data for good.",
  approvalLong: "These arguments are long. Read them from the top.",
  approvalNoArguments: "No arguments",
  approveOnce: "Allow once",
  approveThread: "Allow in this chat",
  approveAlways: "Always allow",
  deny: "Deny",
  approvedOnce: "Allowed once",
  approvedThread: "Allowed in this chat",
  approvedAlways: "Always allowed",
  denied: "Denied",

  connectTitle: (server: string) => `Connect to ${server}`,
  connectText: "You sign in on its own page, in a new window. The assistant never sees your password.",
  connect: "Connect",
  connectLater: "Not now",
  connectWaiting: "Finish signing in there. No window?",
  connectLink: "Open the sign-in page",
  connected: "Connected",
  notConnected: "Not connected",

  formTitle: (server: string) => `${server} asks`,
  formHint: (server: string) => `Your answers go to ${server}. Never enter a password here.`,
  formRequired: "Required",
  formChoose: "Choose…",
  formChoices: (min: number, max: number) => `Choose ${min === max ? "" : min ? `${min} to ` : "up to "}${max}.`,
  formSubmit: "Submit",
  formSent: "Answered",
  decline: "Decline",
  declined: "Declined",
  cancelled: "Cancelled",

  linkTitle: (server: string) => `${server} asks you to open a page`,
  linkLookalike: "This address has letters that can pass for others. Check it with care.",
  linkOpen: "Open link",
  linkFinish: "I have finished",
  linkFinished: "Finished",
};

export const useAskLabels = () => ({ ...ASK_LABELS, ...useLabels() });
