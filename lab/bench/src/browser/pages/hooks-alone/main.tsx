import { CopilotKitContext, CopilotKitCoreReact, EMPTY_SET } from "@copilotkit/react-core/v2/context";
import { useAgentContext } from "@copilotkit/react-core/v2/headless";
import { mount } from "../mount.ts";

function Product() {
  useAgentContext({ description: "The page", value: "Benchmark" });
  return <h1>No chat</h1>;
}

mount(
  <CopilotKitContext.Provider value={{ copilotkit: new CopilotKitCoreReact({}), executingToolCallIds: EMPTY_SET }}>
    <Product />
  </CopilotKitContext.Provider>,
);
