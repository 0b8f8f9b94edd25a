# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: The overview counts what needs attention with no model, follows a change at once, and tells the model nothing
live: false
start: /shell/w/ops

model:
  - calls: [{ tool: tasks__complete_task, args: { id: 1 } }]
  - text: It is done.

steps:
  - expect:
      page: { selector: "[data-oriel-facet]:nth-child(1)[data-level=critical]", contains: 1 Marked urgent }
  - expect:
      page: { selector: "[data-oriel-facet]:nth-child(2)[data-level=warning]", contains: 3 Delayed departures }
  - expect:
      page: { selector: "[data-oriel-facet]:nth-child(3)[data-level=info]", contains: 4 Open tasks }
      turns: 0

  # The server announces the change, well inside the minute for which a count is kept. Zero has no row.
  - send: Complete task 1
  - expect:
      reply: It is done.
      page: { selector: main, contains: 3 Open tasks, lacks: Marked urgent }
      prompt: { lacks: [Marked urgent, Delayed departures] }

  - click: { link: Open tasks }
  - expect: { address: /shell/w/ops/app/tasks, screen: Rebook connections }

  # A server that is down holds up no other.
  - stopPartner: tasks
  - restart
  - visit: /shell/w/ops
  - expect:
      page: { selector: main, contains: [3 Delayed departures, Unavailable], lacks: 3 Open tasks }
