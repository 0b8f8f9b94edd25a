# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: A destructive call waits for a yes through a restart, and a remembered yes can be withdrawn
live: false

model:
  - calls: [{ tool: seats__release_seat, args: { flight: LK204, seat: 2A } }]
  - text: 2A is free.
  - calls: [{ tool: seats__release_seat, args: { flight: LK204, seat: 2B } }]
  - text: 2B is free.
  - calls: [{ tool: seats__release_seat, args: { flight: LK204, seat: 2C } }]
  - text: 2C stays as it is.

steps:
  - send: Release 2A on LK204
  - expect:
      card: { kind: approval, contains: [Release seat, Seating, LK204, 2A, delete or overwrite] }

  - restart
  - reload
  - expect:
      tool: { name: seats__release_seat, status: waiting }
      card: approval
  - click: Always allow
  - expect:
      tool: seats__release_seat
      card: { kind: approval, status: always }
      reply: 2A is free.
      prompt: Seat 2A on LK204 is free

  # Nobody is asked this time.
  - send: And 2B
  - expect:
      reply: 2B is free.
      prompt: Seat 2B on LK204

  - click: Servers
  - click: Withdraw Release seat
  - expect:
      page: { selector: "[data-oriel-chat]", contains: Nothing yet }
  - click: Servers
  - send: And 2C
  - click: Deny
  - expect:
      card: { kind: approval, status: deny }
      reply: 2C stays as it is.
      prompt: { contains: The user declined this call, lacks: Seat 2C on LK204 }
