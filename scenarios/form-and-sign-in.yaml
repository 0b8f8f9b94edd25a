# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: A partner's form is filled in the chat, and a turn goes on by itself after a sign-in
live: false

model:
  - calls: [{ tool: seats__order_meal, args: { flight: LK204 } }]
  - text: The meals are ordered.
  - calls: [{ tool: sign_in_to_crew }]
  - calls: [{ tool: crew__my_roster }]
  - text: Here is your roster.

steps:
  - send: Order a special meal on LK204
  - expect:
      tool: { name: seats__order_meal, status: waiting }
      card: { kind: form, contains: [Seating asks, Which meal] }
  - fill: { label: Meal, value: Vegan }
  - fill: { label: Portions, value: 2 }
  - click: { label: Nuts }
  - click: Submit
  - expect:
      card: { kind: form, status: accept }
      reply: The meals are ordered.
      prompt: "Order 1 for LK204: 2 VGML, no nuts."

  - send: Show my crew roster
  - expect:
      card: { kind: connect, contains: Crew roster }
      tools: { lacks: crew__my_roster }
  - click: { selector: "[data-oriel-ask=connect] button" }
  - fill: { window: true, label: Sign in as, value: Sam Okoro }
  # The card still hears of the sign-in.
  - reload
  - click: { window: true, button: Allow }
  - expect:
      card: { kind: connect, status: connected }
      reply: Here is your roster.
      prompt: Sam Okoro works

  - click: Servers
  - click: Disconnect from Crew roster
  - expect:
      page: { selector: "[data-oriel-server=crew]", contains: Not connected }
