# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: A hand-written app goes through the MCP Apps protocol, in both directions
live: false
probe: true

model:
  - calls: [{ tool: probe__show, args: { words: written a little at a time }, pieces: 12 }]
    delayMs: 200
  - text: The probe is open.
  - text: A sampled answer.
  - calls:
      - { tool: app_probe__read_note }
      - { tool: app_probe__write_note, args: { text: written by the model } }
  - text: I changed the note.
  - calls: [{ tool: probe__show_slowly }]
  - calls: [{ tool: probe__for_model }, { tool: probe__show_wrong_type }]
  - text: That one cannot be shown.

steps:
  # Discovery, the handshake, and the call's notifications in their order
  - send: Open the probe
  - expect:
      reply: The probe is open.
      app:
        server: probe
        contains:
          - Größe 東京 🙂
          - "version: 2026-01-26"
          - "order: partial, input, result."
          - 'input: {"words":"written a little at a time"}'
          - "result: text-mark, image, structured-mark, meta-mark"
          - "host can: downloadFile experimental logging message openLinks sampling sandbox serverResources serverTools updateModelContext viewState"
          - availableDisplayModes containerDimensions deviceCapabilities displayMode locale
          - platform safeAreaInsets styles theme timeZone toolInfo userAgent viewState
          - "granted: clipboardWrite"
          - "look: light, inline, capped height"
          - "frame: has grown"
          - "state: none"
      prompt: { contains: text-mark, lacks: [structured-mark, meta-mark] }
      tools: { contains: probe__for_model, lacks: probe__for_app }
  - fill: { app: probe, label: Note, value: typed by the person }

  # Requests to its own server, and visibility
  - click: { app: probe, button: Ping }
  - click: { app: probe, button: App-only tool }
  - click: { app: probe, button: Model-only tool }
  - click: { app: probe, button: Other server's tool }
  - click: { app: probe, button: List everything }
  - click: { app: probe, button: Read resource }
  - click: { app: probe, button: Change lists }
  - click: { app: probe, button: Log }
  - expect:
      app:
        server: probe
        contains:
          - "Ping: {}"
          - "App-only tool: answered"
          - "Model-only tool: refused"
          - "Other server's tool: refused"
          - '{"tools":["for_app"],"resources":["app","plain"],"templates":["note"],"prompts":["greet"]}'
          - "Read resource: note 7"
          - "tools changed: yes"
          - "resources changed: yes"
          - "prompts changed: yes"
      prompt: { lacks: A line from the probe }

  # The sandbox
  - click: { app: probe, button: Read the page }
  - click: { app: probe, button: Eval }
  - click: { app: probe, button: Fetch undeclared }
  - expect:
      app: { server: probe, contains: ["Read the page: refused", "Eval: refused", "Fetch undeclared: refused"] }
      page: { selector: "[data-oriel-app]", contains: Blocked }

  # What needs the person's consent
  - click: { app: probe, button: Script link }
  - click: { app: probe, button: Web link }
  - click: Open link
  - click: { app: probe, button: Save file }
  - click: Download
  - click: { app: probe, button: Sample }
  - click: { selector: "[data-oriel-consent=sampling] [data-primary]" }
  - expect:
      app:
        server: probe
        contains: ["Script link: refused", "Web link: {}", "Save file: {}", "Sample: A sampled answer."]
      prompt: { contains: A question from the probe, lacks: Open the probe }

  # Display modes and live changes of the host's context
  - click: { app: probe, button: Ask for fullscreen }
  - expect:
      app: { server: probe, contains: ["Ask for fullscreen: fullscreen", "look: light, fullscreen, fixed height"] }
  - click: { app: probe, button: Ask for pip }
  - expect:
      app: { server: probe, contains: "look: light, pip, fixed height" }
  - click: { app: probe, button: Ask for inline }
  - click: dark
  - expect:
      app: { server: probe, contains: "look: dark, inline, capped height" }

  # Model context, a message, and the app's own tools. The note shows that nothing above reloaded the app.
  - click: { app: probe, button: Set context }
  - expect:
      app: { server: probe, contains: "Set context: {}" }
      turns: 1
  - click: { app: probe, button: Send message }
  - click: { selector: "[data-oriel-consent=tool] [data-primary]" }
  - expect:
      reply: I changed the note.
      prompt:
        contains:
          - the newer context
          - Sent by the app "Probe"
          - "The note says: typed by the person"
          - "The note says: written by the model"
        lacks: the older context

  # Saved state, and teardown
  - click: { app: probe, button: Save state }
  - expect:
      app: { server: probe, contains: "Save state: {}" }
  - reload
  - expect:
      app: { server: probe, contains: ["state: by a click", "order: input, result."] }
  - click: { app: probe, button: Ask to close }
  - click: Reopen
  - expect:
      app: { server: probe, contains: "state: at teardown" }

  # The older spelling of the link, cancellation, and a page of the wrong type
  - send: Open it slowly
  - expect:
      tool: { name: probe__show_slowly, status: running }
      app: { server: probe, contains: "order: input." }
  - stop
  - expect:
      notice: stopped
  - send: Open the wrong type
  - expect:
      reply: That one cannot be shown.
      app: { server: probe, status: failed, contains: [text/plain, text-mark] }
      prompt: { contains: ["Cancellations heard: 1", text/plain], lacks: by a click }

  # An entry point opens with no model
  - click: Open an app
  - click: { selector: "[role=menuitem]" }
  - expect:
      app: { server: probe, contains: ["input: {}", "order: input, result."] }
