export { ACCOUNTS } from "./airline/session.ts";
export { CANVAS_CONTEXT_LABEL, CANVAS_MODES, type CanvasMode, MODE_LABELS } from "./dashboards/canvas-mode.ts";
export { chooseModel, type LabModel, type ModelChoice, requireLiveModel } from "./model/choose-model.ts";
export { PARTNER_IDS, type PartnerId } from "./partners/partners.ts";
export { cookieFor } from "./server/login.ts";
export { type Lab, type LabOptions, startLab } from "./server/start-lab.ts";
