import type { Row } from "../row.ts";
import { actionCallRows } from "./action-call.ts";
import { appCall } from "./app-call.ts";
import { appReadyInstant, appReadyRows } from "./app-ready.ts";
import { appThroughput } from "./app-throughput.ts";
import { appUpload } from "./app-upload.ts";
import { canvasBrushRows } from "./canvas-brush.ts";
import { canvasFilterRows } from "./canvas-filter.ts";
import { canvasPostgresRows } from "./canvas-postgres.ts";
import { canvasViewer } from "./canvas-viewer.ts";
import { closedPopup } from "./closed-popup.ts";
import { csvReadyRows } from "./csv-ready.ts";
import { firstTokenManyPartners, firstTokenOnePartner } from "./first-token.ts";
import { livePatch } from "./live-patch.ts";
import { longReply } from "./long-reply.ts";
import { longThread } from "./long-thread.ts";
import { manyStreamsRows } from "./many-streams.ts";
import { manyThreadsRows } from "./many-threads.ts";
import { memoryRows } from "./memory.ts";
import { parallelCalls } from "./parallel-calls.ts";
import { partnerLoadRows } from "./partner-load.ts";
import { reopenApps } from "./reopen-apps.ts";
import { reopenHistoryRows } from "./reopen-history.ts";
import { appScript, chatScript, providerScript } from "./script-size.ts";
import { shellRows } from "./shell.ts";
import { startUpRows } from "./start-up.ts";
import { streamedMarkdown } from "./streamed-markdown.ts";
import { dataRows } from "./tenfold/data.ts";
import { largeCall } from "./tenfold/large-call.ts";
import { replyRows } from "./tenfold/replies.ts";
import { tokenCostRows } from "./token-cost.ts";
import { uiToolTurn } from "./ui-tool-turn.ts";

export const rows: Row[] = [
  firstTokenManyPartners,
  firstTokenOnePartner,
  ...partnerLoadRows,
  uiToolTurn,
  appCall,
  appThroughput,
  longThread,
  longReply,
  chatScript,
  providerScript,
  appScript,
  closedPopup,
  ...appReadyRows,
  appReadyInstant,
  reopenApps,
  ...reopenHistoryRows,
  parallelCalls,
  ...shellRows,
  streamedMarkdown,
  ...tokenCostRows,
  appUpload,
  ...([3, 30] as const).flatMap((size) => [...canvasFilterRows(size), ...canvasBrushRows(size)]),
  ...canvasPostgresRows,
  canvasViewer,
  ...csvReadyRows,
  ...actionCallRows,
  livePatch,
  ...replyRows,
  largeCall,
  ...dataRows,
  ...startUpRows,
  ...manyStreamsRows,
  ...memoryRows,
  ...manyThreadsRows,
];
