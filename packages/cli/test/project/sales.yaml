# yaml-language-server: $schema=../../scenario.schema.json
description: A click on a region filters the revenue

data: sales.csv

dashboard:
  title: Sales
  widgets:
    - id: revenue
      type: kpi
      query: { dataset: sales, measures: [{ op: sum, column: revenue }] }
    - id: regions
      type: bar
      query: { dataset: sales, dimensions: [{ column: region }], measures: [{ op: count }] }

model:
  - calls:
      - tool: show_canvas
  - text: Here it is.

steps:
  - send: Show my dashboard
  - expect:
      canvas: { kpis: { revenue: 750 } }
  - clickMark: { widget: regions, key: East }
  - expect:
      canvas: { kpis: { revenue: 500 }, chips: regions }
