# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: A partner that is down is named in the chat, and the thread goes on
live: false
down: [budget]

model:
  - calls:
      - tool: seats__show_seat_map
        args: { flight: LK204 }
  - text: Here is the seat map. The budget planner is unavailable.
  - calls:
      - tool: seats__describe_seat
        args: { flight: LK204, seat: 9A }
  - text: The seat map does not answer.

steps:
  - send: Show the seat map for LK204, and the budget
  - expect:
      notice: { kind: server-unavailable, contains: Budget planner }
      app: { server: seats, contains: LK204 to Portland }
      reply: The budget planner is unavailable.
      tools: { lacks: budget__get-budget-data }

  # This one goes down after its tools were listed.
  - stopPartner: seats
  - send: Is seat 9A free?
  - expect:
      tool: { name: seats__describe_seat, status: failed }
      reply: The seat map does not answer.

  - startPartner: seats
  - click: { app: seats, button: "9A, free" }
  - click: { app: seats, button: Assign EC4995 to 9A }
  - expect:
      app: { server: seats, contains: Seated in 9A }
