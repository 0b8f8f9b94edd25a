import { OrielChat } from "@oriel/react";
import "@oriel/react/styles.css";

export default function Page() {
  return (
    <main className="mx-auto flex h-dvh max-w-3xl flex-col gap-4 p-4">
      <h1 className="text-2xl font-semibold">Your product</h1>
      <p className="rounded-lg bg-amber-500/15 px-4 py-3 text-sm">
        The login is a stand-in. Replace login.ts before you deploy.
      </p>
      <div className="min-h-0 flex-1 overflow-hidden rounded-lg border border-zinc-500/25">
        <OrielChat runtimeUrl="/api/oriel" suggestions={["Call clock__get-time"]} />
      </div>
    </main>
  );
}
