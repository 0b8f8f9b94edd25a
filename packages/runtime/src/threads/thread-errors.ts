import { OrielError } from "@oriel/app-kit";

export const threadBusy = () => new OrielError("thread_busy", "Thread already running", { status: 409 });

export const threadTaken = () =>
  new OrielError("thread_taken", "This thread was deleted, or another process has taken over.", { status: 409 });

export const isThreadBusy = (error: unknown): error is OrielError =>
  OrielError.isInstance(error) && error.code === "thread_busy";

export const isThreadTaken = (error: unknown) => OrielError.isInstance(error) && error.code === "thread_taken";
