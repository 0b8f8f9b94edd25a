/** What `npm run test:faults` was asked for. Run without it, the tests are the short ones. */
export const SEED = Number(process.env.ORIEL_FAULTS_SEED ?? 1);
export const KILLS = Number(process.env.ORIEL_FAULTS_KILLS ?? 7);
export const IS_SHORT = process.env.ORIEL_FAULTS_SHORT !== "";
