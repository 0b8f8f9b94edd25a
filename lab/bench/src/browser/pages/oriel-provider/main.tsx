import { OrielChat, OrielProvider, useAgentContext } from "@oriel/react";
import "@oriel/react/styles.css";
import { BASE_PATH } from "../../../services/host-options.ts";
import { mount, threadId } from "../mount.ts";

function Product() {
  useAgentContext({ description: "The page", value: "Benchmark" });
  return <OrielChat />;
}

mount(
  <OrielProvider runtimeUrl={BASE_PATH} threadId={threadId}>
    <Product />
  </OrielProvider>,
);
