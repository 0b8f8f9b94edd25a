import { History, SquarePen } from "lucide-react";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { OrielServers } from "../servers/oriel-servers.tsx";
import { ServersButton } from "../servers/servers-button.tsx";
import { IconButton } from "./buttons.tsx";
import { useChat } from "./chat-context.ts";
import { ChatProvider, type OrielProviderProps } from "./chat-provider.tsx";
import { OrielComposer } from "./composer/composer.tsx";
import { useLabels } from "./labels.ts";
import { OrielRoot, type OrielRootProps } from "./oriel-root.tsx";
import { CallRendererContext } from "./rows/tool-call.tsx";
import { Sheet } from "./sheet.tsx";
import { Slot } from "./slot.tsx";
import { useSurface } from "./surface.ts";
import { OrielThreadList } from "./threads/oriel-thread-list.tsx";
import type { Suggestion } from "./transcript/empty-state.tsx";
import { OrielTranscript } from "./transcript/transcript.tsx";

interface LayoutProps {
  /** Prompts offered in an empty thread. */
  suggestions?: readonly Suggestion[];
  title?: string;
  placeholder?: string;
  /** The product's own controls, shown beside the title. */
  header?: ReactNode;
}

export interface OrielChatProps
  extends LayoutProps,
    Omit<OrielRootProps, "children">,
    Partial<Omit<OrielProviderProps, "children">> {}

function Layout({ suggestions, placeholder, header, after, ...props }: LayoutProps & { after?: ReactNode }) {
  const chat = useChat();
  const labels = useLabels();
  const { focusInput } = useSurface();
  const [sheet, setSheet] = useState<"threads" | "servers">();
  const toggle = (name: typeof sheet) => ({
    "aria-expanded": sheet === name,
    onClick: () => setSheet(sheet === name ? undefined : name),
  });
  const title = props.title ?? labels.title;
  const compose = () => {
    // The composer takes no focus while the list covers it.
    flushSync(() => setSheet(undefined));
    focusInput();
  };
  const startOver = () => {
    chat.newThread();
    compose();
  };

  return (
    <>
      <Slot name="Header" props={{ title }}>
        <div className="oriel-header">
          <h2 className="oriel-title">{title}</h2>
          <div className="oriel-header-slot">{header}</div>
          <ServersButton {...toggle("servers")} />
          <IconButton icon={History} label={labels.threads} {...toggle("threads")} />
          <IconButton icon={SquarePen} label={labels.newChat} onClick={startOver} />
          {after}
        </div>
      </Slot>
      <div className="oriel-main">
        {sheet && (
          <Sheet key={sheet} label={labels[sheet]} side onClose={() => setSheet(undefined)}>
            {sheet === "threads" ? <OrielThreadList autoFocus onOpen={compose} /> : <OrielServers />}
          </Sheet>
        )}
        <OrielTranscript suggestions={suggestions} />
        <Slot name="Composer" props={{}}>
          <OrielComposer placeholder={placeholder} />
        </Slot>
      </div>
    </>
  );
}

/** `after` ends the header. */
export function ChatPanel(props: OrielChatProps & { after?: ReactNode }) {
  const { runtimeUrl, headers, credentials, threadId, onThreadChange, onError, onLog, onBridgeMessage, ...look } =
    props;
  const connection = { headers, credentials, threadId, onThreadChange, onError, onLog, onBridgeMessage };
  const panel = (
    <OrielRoot {...look}>
      <Layout {...look} />
    </OrielRoot>
  );
  if (runtimeUrl !== undefined) {
    return (
      <ChatProvider runtimeUrl={runtimeUrl} {...connection}>
        {/* The hooks of an `OrielProvider` further up belong to another chat. */}
        <CallRendererContext.Provider value={undefined}>{panel}</CallRendererContext.Provider>
      </ChatProvider>
    );
  }
  const misplaced = Object.entries(connection).find(([, value]) => value !== undefined)?.[0];
  if (misplaced) throw new Error(`\`${misplaced}\` belongs beside \`runtimeUrl\`. Move it to <OrielProvider>.`);
  return panel;
}

/** The chat. It fills its container. Give it a `runtimeUrl`, or put it inside an `OrielProvider`. */
export function OrielChat(props: OrielChatProps) {
  return <ChatPanel {...props} />;
}
