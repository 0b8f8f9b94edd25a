import { CopilotChat, CopilotKitProvider } from "@copilotkit/react-core/v2";
import "@copilotkit/react-core/v2/styles.css";
import { BASE_PATH } from "../../../services/host-options.ts";
import { mount, threadId } from "../mount.ts";

const throttleMs = Number(new URLSearchParams(location.search).get("throttle"));

mount(
  <CopilotKitProvider runtimeUrl={BASE_PATH}>
    <CopilotChat threadId={threadId} throttleMs={throttleMs} />
  </CopilotKitProvider>,
);
