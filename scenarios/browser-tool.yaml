# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: The model sees the page's selection, and uses a browser tool and a partner's tool in one turn

model:
  - calls:
      - tool: select_flight
        args: { flight: LK531 }
      - tool: seats__show_seat_map
        args: { flight: LK531 }
  - text: I selected LK531 and opened its seat map.
  - text: You are looking at LK440.

steps:
  - send: Select LK531 and show its seat map
  - expect:
      tool: select_flight
      page: { selector: "#selected-flight", contains: Seattle to Missoula }
      app: { server: seats, contains: LK531 to Missoula }
      reply: I selected LK531 and opened its seat map.
      prompt: [Selected LK531 to Missoula, 15 of 56 seats free]

  - click: LK440
  - send: Which flight am I looking at?
  - expect:
      reply: You are looking at LK440.
      prompt: LK440 to Boise
