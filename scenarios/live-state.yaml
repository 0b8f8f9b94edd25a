# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: The model sees a provider's state with no further call, acts on it, and learns what the person does
live: false

model:
  - calls: [{ tool: turnaround__open }]
  - text: Here is the board.
  - calls: [{ tool: turnaround__add_card, args: { target: /, title: De-ice the wings, flight: LK531 } }]
  - text: It is on the board.
  - text: You finished refuelling.

steps:
  - send: Show the turnaround board
  - expect:
      reply: Here is the board.
      prompt: [Load catering, Refuel, Walk-around check]
      tools:
        contains: [turnaround__add_card, turnaround__move_card, turnaround__delete_card]
        lacks: [turnaround__live_sync, turnaround__live_act]
      app: { server: turnaround, contains: [To do (2), Load catering] }

  - send: Add a card to de-ice LK531
  - expect:
      reply: It is on the board.
      app: { server: turnaround, contains: [To do (3), De-ice the wings] }

  # A person's own action skips the debounce.
  - click: { app: turnaround, button: Move Refuel to Done }
  - expect:
      app: { server: turnaround, contains: Done (2) }
  - send: What did I just do?
  - expect:
      reply: You finished refuelling.
      prompt: '/done/c3 [card] title="Refuel"'

  # A dangerous action asks first, also from the view.
  - click: { app: turnaround, button: Delete Load catering }
  - click: Allow once
  - expect:
      app: { server: turnaround, contains: To do (2), lacks: Load catering }

  - restart
  - reload
  - expect:
      app: { server: turnaround, contains: [De-ice the wings, Done (2)], lacks: Load catering }
