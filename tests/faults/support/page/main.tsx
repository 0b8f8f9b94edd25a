import { Canvas, createNativeHost } from "@oriel/canvas";
import "@oriel/canvas/styles.css";
import { OrielChat } from "@oriel/react";
import "@oriel/react/styles.css";
import { createRoot } from "react-dom/client";

const dashboardId = new URLSearchParams(location.search).get("dashboard");

createRoot(document.getElementById("root")!).render(
  <div style={{ height: "95vh" }}>
    {dashboardId ? (
      <Canvas host={createNativeHost({ url: "/api/canvas" })} dashboardId={dashboardId} />
    ) : (
      <OrielChat runtimeUrl="/api/oriel" />
    )}
  </div>,
);
