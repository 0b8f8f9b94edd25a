# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: The published budget allocator runs unchanged

model:
  - calls:
      - tool: budget__get-budget-data
  - text: Here is the budget planner.

steps:
  - send: Open the budget planner
  - expect:
      tool: budget__get-budget-data
      app: { server: budget, contains: "Allocated: $100,000 / $100,000" }
      reply: Here is the budget planner.
      prompt:
        contains: "Default Budget: $100,000"
        # The structured result is for the app alone.
        lacks: presetBudgets

  - fill: { app: budget, selector: "#budget-selector", value: 250000 }
  - fill: { app: budget, selector: .slider, value: 15 }
  - expect:
      app: { server: budget, contains: "Allocated: $225,000 / $250,000" }
