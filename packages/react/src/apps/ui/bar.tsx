import {
  AppWindow,
  Globe,
  type LucideIcon,
  Maximize2,
  Minimize2,
  PanelRight,
  PictureInPicture2,
  X,
} from "lucide-react";
import type { ReactNode } from "react";
import { useLabels } from "../../chat/labels.ts";
import type { Mode } from "./app-session.ts";
import type { Seats } from "./seats.ts";

const OFFERS = [
  ["docked", "appDock", PanelRight],
  ["pip", "appPip", PictureInPicture2],
  ["fullscreen", "appFullscreen", Maximize2],
] as const;

export interface Names {
  title: string;
  serverTitle: string;
}

/** The server leads, because it says whose app this is. */
export function AppName({ name, note }: { name: string; note: string }) {
  return (
    <span className="oriel-app-line">
      <bdi className="oriel-app-title">{name}</bdi>
      {note !== name && <bdi className="oriel-app-note">{note}</bdi>}
    </span>
  );
}

function BarButton({ label, Icon, onClick }: { label: string; Icon: LucideIcon; onClick(): void }) {
  return (
    <button type="button" className="oriel-icon-button" aria-label={label} title={label} onClick={onClick}>
      <Icon />
    </button>
  );
}

interface BarProps extends Names {
  mode: Mode;
  seats: Seats;
  /** A failed app has nothing to show in another mode. */
  failed: boolean;
  inChat: boolean;
  domains?: string[];
  /** Takes the icon's place. */
  handle: ReactNode;
  /** Comes before the buttons. */
  children: ReactNode;
  onClose(): void;
}

export function Bar(props: BarProps) {
  const { mode, seats, failed, inChat, domains, handle, children, onClose, title, serverTitle } = props;
  const labels = useLabels();
  const back = inChat ? labels.appBack : labels.appBackToPage;
  const reach = domains?.length ? labels.appReaches(domains.join(", ")) : undefined;
  const goBack = () => (mode === "fullscreen" ? seats.leaveFullscreen() : seats.choose("inline"));
  return (
    <div className="oriel-app-bar">
      {handle || <AppWindow />}
      <AppName name={serverTitle} note={title} />
      {children}
      {reach && (
        <span className="oriel-app-reach" role="img" aria-label={reach} title={reach}>
          <Globe />
        </span>
      )}
      {/* The current mode's button becomes the way back, so it keeps the focus. */}
      {OFFERS.map(([offer, label, Icon]) => {
        if (offer === mode) return <BarButton key={offer} label={back} Icon={Minimize2} onClick={goBack} />;
        if (failed || !seats.offers(offer)) return null;
        return <BarButton key={offer} label={labels[label]} Icon={Icon} onClick={() => seats.choose(offer)} />;
      })}
      <BarButton label={labels.appClose} Icon={X} onClick={onClose} />
    </div>
  );
}
