import { chooseModel, type Lab, type LabOptions, startLab } from "@oriel/lab";
import { test as base, expect } from "@playwright/test";

/** `lab` is a fresh lab with its scripted model. A script error in the page fails the test. */
export const test = base.extend<{ lab: Lab; fewFlights: boolean; servers: LabOptions["servers"] }>({
  fewFlights: [false, { option: true }],
  servers: [{}, { option: true }],

  lab: async ({ page, fewFlights, servers }, use, info) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const model = chooseModel({ model: "scripted" });
    const lab = await startLab({ model, data: info.outputPath("data"), fewFlights, servers });
    await use(lab);
    await lab.close();
    expect(errors).toEqual([]);
  },
});
