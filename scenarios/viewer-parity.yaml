# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: The picker decides who declares show_canvas, its choice lasts, and an open canvas works after a switch

# The gate agent sees only flights from SEA. The figures come from plain SQL on flights-3m.parquet:
#   SELECT count(*), avg((delay < 15)::int) WHERE date < '2001-07-01' AND origin = 'SEA'
#   SELECT destination, count(*) … GROUP BY 1

account: gate-agent

model:
  - calls:
      - tool: show_canvas
  - text: Here it is.
  - text: You picked Anchorage.
  - calls:
      - tool: show_canvas
  - text: Here it is again.

steps:
  # After every step the runner also checks that the picker still shows the thread's mode.
  - reload
  - send: Show my dashboard
  - expect:
      reply: Here it is.
      canvas:
        kpis: { flights: 50231, on-time: 0.739066 }
        marks:
          airports: { values: { LAX: 3901, ANC: 3149 } }
  - expect: { when: native, showCanvas: browser }
  - expect: { when: viewer, showCanvas: runtime, app: canvas }

  # Each run now goes on in the other mode, with the canvas that it has open.
  - switchMode
  - clickMark: { widget: airports, key: ANC }
  - send: What did I pick?
  - expect:
      reply: You picked Anchorage.
      context: destination in ("ANC")
      canvas: { kpis: { flights: 3149 } }
  - expect: { when: native, showCanvas: browser }
  - expect: { when: viewer, showCanvas: runtime }

  - restart
  - reload
  - send: Show it again
  - expect:
      reply: Here it is again.
      canvas: { kpis: { flights: 3149 }, chips: airports }
  - expect: { when: native, showCanvas: browser }
  - expect: { when: viewer, showCanvas: runtime, app: canvas }
