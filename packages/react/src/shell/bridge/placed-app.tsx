import type { AppPlacement, OpenApp, PlacementTarget } from "@oriel/runtime/wire";
import { useContext, useEffect, useLayoutEffect, useState } from "react";
import { expectApp } from "../../apps/start-app.ts";
import type { AppSession } from "../../apps/ui/app-session.ts";
import { View } from "../../apps/ui/app-view.tsx";
import { useChat } from "../../chat/chat-context.ts";
import { coreOf } from "../../thread/copilot-core.ts";
import { Place } from "./place.ts";
import { AppsContext } from "./shell-bridge.tsx";

export interface PlacedAppProps {
  serverId: string;
  target: PlacementTarget;
  /** A settings section and the drawer's foot are as tall as their app. The others fill their container. */
  slot: AppPlacement["slot"];
  /** It is on screen. A hidden app keeps running, and cannot move the shell. */
  isActive: boolean;
  /** A new object sends the app there, as soon as it has reported a trail. */
  navigateTo?: { id: string };
}

/** Tells each run of the chat, and the composer's chip, which app is on screen and what it reports. */
function useOpenApp(viewId: string | undefined, serverTitle: string, place: Place): void {
  const { copilot, openContext } = useChat();
  const copilotkit = coreOf(copilot);
  // A subscription, because an app may report and send a message before React renders again.
  useLayoutEffect(() => {
    if (!viewId) return;
    const tell = (open: OpenApp) => copilotkit.setProperties({ ...copilotkit.properties, ...open });
    const publish = () => {
      const text = place.context.get();
      tell({ oriel_open_view: viewId, oriel_open_context: text || undefined });
      openContext.set(text ? { viewId, serverTitle, text, remove: place.removeContext } : undefined);
    };
    publish();
    const stop = place.context.subscribe(publish);
    return () => {
      stop();
      tell({ oriel_open_view: undefined, oriel_open_context: undefined });
      openContext.set(undefined);
    };
  }, [copilotkit, openContext, viewId, serverTitle, place]);
}

function Placed({ serverId, target, slot, isActive, navigateTo, body }: PlacedAppProps & { body: string }) {
  const chat = useChat();
  const name = useContext(AppsContext)?.find((app) => app.serverId === serverId)?.title ?? serverId;
  const [place] = useState(() => new Place(target, slot));
  const [session, setSession] = useState<AppSession>();
  const fill = slot === "sidebar" || slot === "page";

  useEffect(expectApp, []);
  useLayoutEffect(() => {
    place.isActive = isActive;
    // Full screen makes the rest of the page inert, so it must end with the app's turn on screen.
    if (!isActive) session?.update({ seat: "inline", fullscreen: false });
    else session?.start();
    // An app runs on while it is torn down, when the shell may be in another workspace.
    return () => {
      place.isActive = false;
    };
  }, [place, session, isActive]);
  useEffect(() => place.destination.set(navigateTo), [place, navigateTo]);
  useOpenApp(isActive && slot !== "drawer" ? session?.viewId : undefined, name, place);

  return (
    <div ref={place.attach} data-oriel-placed={slot} data-oriel-view={fill ? "fill" : "content"}>
      <View {...{ chat, body, serverId, name }} fixed={fill} onSession={setSession} />
    </div>
  );
}

/** An app in one of the shell's slots. */
export function PlacedApp(props: PlacedAppProps) {
  const body = JSON.stringify({ serverId: props.serverId, ...props.target });
  return <Placed key={useChat().client.baseUrl + props.slot + body} {...props} body={body} />;
}
