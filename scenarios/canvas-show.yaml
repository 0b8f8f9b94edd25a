# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: The agent shows the sample dashboard and adds a widget, and the person can undo that

# The figures come from plain SQL on flights-3m.parquet, each `WHERE date < '2001-07-01'`:
#   SELECT count(*), avg((delay < 15)::int), avg(delay), count(*) FILTER (delay > 60)
#   SELECT origin, count(*) … GROUP BY 1 ORDER BY 2 DESC LIMIT 10
#   SELECT floor(delay / 10) * 10, count(*) … AND delay >= -60 AND delay < 180 GROUP BY 1
#   SELECT avg((delay >= 15)::int) … AND hour(date) = 18 AND isodow(date) = 5
#   SELECT origin, destination, count(*), avg((delay < 15)::int), avg(delay) … GROUP BY 1, 2 ORDER BY 3 DESC
#   SELECT isodow(date), avg(delay) … GROUP BY 1

live: false

model:
  - calls:
      - tool: show_canvas
  - text: Here is the on-time dashboard.
  - calls:
      - tool: canvas_edit
        args:
          dashboardId: $dashboardId
          revision: 1
          add:
            - id: weekdays
              type: bar
              title: Average delay by weekday
              query:
                dataset: flights
                dimensions: [{ column: date, part: weekday }]
                measures: [{ op: avg, column: delay }]
                filters: [{ column: date, lt: "2001-07-01" }]
  - text: I added delays by weekday.

steps:
  - send: Show my dashboard
  - expect:
      tool: show_canvas
      reply: Here is the on-time dashboard.
      prompt: [flights = 2999994, '"ORD" | 166341']
      tools: { contains: [show_canvas, canvas_edit], lacks: [canvas_get, canvas_query_data, canvas_set_variables] }
      turns: 1
      canvas:
        kpis: { flights: 2999994, on-time: 0.791138, delay: 6.667792, very-late: 152193 }
        marks:
          airports: { count: 10, values: { ORD: 166341, ATL: 124707, DEN: 66923 } }
          delays: { count: 24, values: { -60: 731, -10: 927591, 170: 2695 } }
          hours: { count: 133, values: { 18 / 5: 0.352711 } }
          punctuality: { count: 40 }
          routes: { count: 10, values: { LAX / LAS: [8323, 0.763427, 9.676919] } }
        chips: []

  # The open dashboard follows the agent's edit, with no second show_canvas.
  - send: Add a chart of delays by weekday
  - expect:
      reply: I added delays by weekday.
      context: Dashboard "On-time performance"
      canvas:
        marks:
          weekdays: { count: 7, values: { 5: 11.339865, 6: 3.791535 } }

  - undo
  - expect:
      canvas: { widgets: { lacks: weekdays } }
  - redo
  - widgetMenu: { widget: hours, item: Delete }
  - reload
  - expect:
      canvas: { widgets: { contains: weekdays, lacks: hours }, kpis: { flights: 2999994 } }
      turns: 2
