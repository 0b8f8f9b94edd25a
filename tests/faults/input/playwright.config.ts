import base from "../../../playwright.config.ts";

const browser = base.projects!.find(({ name }) => name === "browser");

export default {
  ...base,
  workers: 1,
  outputDir: "../../../test-results/faults",
  projects: [{ ...browser, testDir: "." }],
};
