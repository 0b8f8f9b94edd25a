# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: A reply goes on through a reload, and Stop ends it
live: false

model:
  # One word a second leaves time for the steps.
  - delayMs: 1000
    text: >-
      Boarding starts with those who need more time, and then goes from the back of the cabin to the front,
      four rows at a time, while the ground crew loads the bags and the captain signs the load sheet.
      Once the count agrees with the list, the door is closed.
  - text: Back to front.

steps:
  - send: Explain how boarding works
  - expect: { streaming: Boarding }
  - reload
  - expect: { streaming: Boarding starts with }
  - stop
  - expect:
      notice: stopped
      reply: { contains: Boarding starts with, lacks: the door is closed }
  - send: In three words?
  - expect:
      reply: Back to front.
      prompt: Boarding starts with
