# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: Marks, brushes and variables filter the dashboard with no turn, and the model is told what is selected

# The figures come from plain SQL on flights-3m.parquet:
#   SELECT count(*), avg((delay < 15)::int), avg(delay), count(*) FILTER (delay > 60)
#   WHERE date < '2001-07-01' AND <the condition above each check>
# For marks, the same count is grouped by origin or by floor(delay / 10) * 10, without that widget's own condition.

model:
  - calls:
      - tool: show_canvas
  - text: Here it is.
  - text: O'Hare is the busiest origin of these.
  - text: These are March's flights of 1,000 to 2,000 miles.

steps:
  - send: Show my dashboard

  # origin = 'ORD'
  - clickMark: { widget: airports, key: ORD }
  - expect:
      canvas:
        kpis: { flights: 166341, on-time: 0.744705, delay: 9.273655, very-late: 12891 }
        marks:
          airports: { count: 10, selected: ORD, values: { DFW: 157161 } }
          delays: { values: { -10: 44665, 30: 6132 } }
        chips: airports

  # origin = 'ORD' AND delay >= 30 AND delay < 70
  - brush: { widget: delays, from: 30, to: 60 }
  - expect:
      canvas:
        kpis: { flights: 16574, on-time: 0, delay: 45.707132, very-late: 2293 }
        marks:
          airports: { values: { ORD: 16574, DFW: 12701 } }
          delays: { selected: [30, 40, 50, 60] }
        chips: [airports, delays]

  # origin = 'ORD' AND delay >= 30 AND delay < 70 AND destination = 'LGA'
  - setVariable: { id: destination, value: LGA }
  - reload
  - expect:
      canvas:
        kpis: { flights: 715, delay: 46.647552, very-late: 121 }
        marks:
          airports: { selected: ORD, values: { ORD: 715, ATL: 410 } }
      turns: 1

  - ask: { widget: airports, question: Why this airport? }
  - expect:
      reply: O'Hare is the busiest origin of these.
      prompt: Why this airport?
      context: [destination in ("LGA"), delay >= 30 and delay < 70, "Selected widget: airports", '"ORD" | 715']
  - expect:
      when: native
      action: { type: ask, widgetId: airports }

  # delay >= 30 AND delay < 70 AND destination = 'LGA'
  - removeChip: airports
  - expect:
      canvas: { kpis: { flights: 6218, very-late: 836 }, marks: { airports: { selected: [] } } }

  # distance BETWEEN 1000 AND 2000 AND date >= '2001-03-01' AND date < '2001-04-01'
  - removeChip: delays
  - clearVariable: destination
  - setVariable: { id: distance, from: 1000, to: 2000 }
  - setVariable: { id: dates, from: 2001-03-01, to: 2001-03-31 }
  - selectWidget: flights
  - expect:
      canvas: { kpis: { flights: 99046, on-time: 0.758193, very-late: 5888 }, selected: flights }
      turns: 2

  - updateAnalysis
  - expect:
      reply: These are March's flights of 1,000 to 2,000 miles.
      context: { contains: [distance >= 1000 and distance <= 2000, flights = 99046], lacks: LGA }
      turns: 3
  - expect:
      when: native
      action: { type: update_analysis }
