import { randomUUID } from "node:crypto";
import { HttpAgent, runHttpRequest, transformHttpEventStream } from "@ag-ui/client";
import { EventSourceParserStream } from "eventsource-parser/stream";
import express from "express";
import { onTestFinished } from "vitest";
import { createOriel, type OrielOptions } from "../../src/index.ts";
import { type Script, scriptedModel } from "../../src/testing/index.ts";
import { serve } from "./serve.ts";
import { trusting } from "./trusting.ts";

/** AG-UI's own client, which checks every event against the protocol and uploads the whole history. */
class Client extends HttpAgent {
  events: any[] = [];

  constructor(config: ConstructorParameters<typeof HttpAgent>[0]) {
    super(config);
    this.subscribe({ onEvent: ({ event }) => void this.events.push(event) });
  }

  protected override connect(input: any) {
    const url = this.url.replace(/run$/, "connect");
    return transformHttpEventStream(runHttpRequest(() => fetch(url, this.requestInit(input))));
  }

  /** Sends a message and gives that run's events. */
  async say(content: string, parameters: object = {}) {
    this.addMessage({ id: randomUUID(), role: "user", content });
    return this.runAgain(parameters);
  }

  async sayWithFiles(content: string, orielAttachments: unknown, parameters: object = {}) {
    this.addMessage({ id: randomUUID(), role: "user", content, metadata: { orielAttachments } });
    return this.runAgain(parameters);
  }

  async runAgain(parameters: object = {}) {
    const start = this.events.length;
    await this.runAgent(parameters);
    return this.events.slice(start);
  }

  get reply() {
    return this.messages.findLast(({ role }) => role === "assistant")?.content;
  }

  get results() {
    return this.messages.filter(({ role }) => role === "tool").map(({ content }) => content as string);
  }

  activities(type: string): any[] {
    return this.messages.filter((message) => message.role === "activity" && message.activityType === type);
  }

  get asks() {
    return this.activities("oriel-ask").map(({ id, content }) => ({ id, ...content }));
  }

  /** Gives one answer to the newest open ask, or to each of those named, and gives the events of the run that follows. */
  answer(answer: string, ids = [this.asks.findLast((ask) => !ask.answer).id]) {
    return this.runAgain({ forwardedProps: { oriel_answers: Object.fromEntries(ids.map((id) => [id, answer])) } });
  }

  get notices() {
    return this.activities("oriel-notice").map(({ content }) => content);
  }
}

/** A model that makes the calls written in the user's message, as JSON, and then repeats their results. */
export const obedient: Script = ({ userText, results }) => {
  if (results.length > 0) return { text: results.map(({ text }) => text).join(" | ") };
  return userText.startsWith("[") ? { calls: JSON.parse(userText) } : { text: `You said: ${userText}` };
};

export const call = (...tools: string[]) => JSON.stringify(tools.map((tool) => ({ tool })));

/** A runtime in Express on loopback. The user is whoever the `x-user` header names. */
export async function startHost({ script = obedient, ...options }: Partial<OrielOptions> & { script?: Script } = {}) {
  const model = scriptedModel(script);
  const logs: string[] = [];
  const log = (message: string, fields?: object) => void logs.push(`${message} ${JSON.stringify(fields)}`);
  const oriel = await createOriel({
    ...(options.agent ? {} : { model }),
    identify: (request) => (request.headers.has("x-user") ? { id: request.headers.get("x-user")! } : null),
    shutdownGraceMs: 0,
    database: ":memory:",
    logger: { info: log, warn: log, error: log },
    ...options,
    servers: trusting(options.servers),
  });
  onTestFinished(oriel.close);
  const { url: origin } = await serve(express().use(oriel.express()));
  return { oriel, model, logs, ...clientsOf(origin) };
}

export function clientsOf(origin: string, prefix = "") {
  const url = `${origin}/api/oriel${prefix}`;
  const request = (path: string, { user = "ann", body, headers, method }: any = {}) =>
    fetch(url + path, {
      method: method ?? (body === undefined ? "GET" : "POST"),
      headers: { "content-type": "application/json", ...(user && { "x-user": user }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });

  return {
    origin,
    request,
    json: async (path: string, options?: object): Promise<any> => (await request(path, options)).json(),
    /** Posts a run as it is, and gives its events. */
    async run(fields: object, options: object = {}): Promise<any[]> {
      const stream = await (await request("/agent/default/run", { body: runBody(fields), ...options })).text();
      return Array.from(stream.matchAll(/^data: (.*)$/gm), ([, data]) => JSON.parse(data));
    },
    upload: (name: string, type: string, body: string | Buffer, threadId = "t1", user = "ann") =>
      fetch(`${url}/threads/${threadId}/attachments?name=${encodeURIComponent(name)}`, {
        method: "POST",
        headers: { "content-type": type, "x-user": user },
        body: Buffer.from(body),
      }),
    client: (threadId = "t1", user = "ann", headers = {}) =>
      new Client({ url: `${url}/agent/default/run`, threadId, headers: { "x-user": user, ...headers } }),
    async reopen(threadId = "t1", user = "ann") {
      const client = this.client(threadId, user);
      await client.connectAgent();
      return client;
    },
    async fromApp(viewId: string, method: string, params?: object): Promise<any> {
      return (await request(`/views/${viewId}/request`, { body: { method, params } })).json();
    },
    async pageEvents(user = "ann") {
      const events: any[] = [];
      const { body } = await request("/events", { user });
      const sink = new WritableStream({ write: ({ data }) => void events.push(JSON.parse(data)) });
      const parsed = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      parsed.pipeTo(sink).catch(() => {});
      return events;
    },
  };
}

export const OUR_CHAT = { "x-oriel-client": "1" };

export const runBody = (fields: object = {}) => ({
  threadId: "t1",
  runId: randomUUID(),
  messages: [],
  tools: [],
  context: [],
  ...fields,
});
