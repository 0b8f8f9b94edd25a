# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: A partner's app opens in one turn, works, and is still there after a reload and a restart

model:
  - calls:
      - tool: seats__show_seat_map
        args: { flight: LK204 }
  - text: Here is the seat map for LK204.
  - text: You gave seat 9A to booking EC4995.
  - calls:
      - tool: seats__describe_seat
        args: { flight: LK204, seat: 7D }
  - text: 7D is a window seat in the exit row.

steps:
  - send: Show the seat map for LK204
  - expect:
      tool: seats__show_seat_map
      app: { server: seats, contains: [LK204 to Portland, 18 of 56 free] }
      reply: Here is the seat map for LK204.
      prompt: 18 of 56 seats free
      tools: { contains: seats__show_seat_map, lacks: seats__assign_seat }

  # The app calls its app-only tool, and tells the model what is selected.
  - click: { app: seats, button: "9A, free" }
  - click: { app: seats, button: Assign EC4995 to 9A }
  - expect:
      app: { server: seats, contains: [Seated in 9A, 17 of 56 free] }
  - send: What did I just do?
  - expect:
      reply: You gave seat 9A to booking EC4995.
      prompt:
        contains: "Selected seat: 9A on LK204 (window, held by booking EC4995)"
        lacks: "Selected seat: 9A on LK204 (window, free)"

  - reload
  - expect:
      app: { server: seats, contains: Seated in 9A }
      reply: You gave seat 9A to booking EC4995.

  - restart
  - reload
  - expect:
      tool: seats__show_seat_map
      app: { server: seats, contains: Seated in 9A }
      reply: You gave seat 9A to booking EC4995.

  # The restored app still reaches its server and the chat.
  - click: { app: seats, button: "7D, free" }
  - click: { app: seats, button: Assign 479C5F to 7D }
  - expect:
      app: { server: seats, contains: [Seated in 7D, 16 of 56 free] }
  - click: { app: seats, button: Ask about this seat }
  - expect:
      tool: seats__describe_seat
      reply: 7D is a window seat in the exit row.
      prompt: [Show the seat map for LK204, Tell me about seat 7D on LK204, is held by booking 479C5F]
