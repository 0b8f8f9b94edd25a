# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: An app takes its four places in the shell, its addresses survive reload and Back, and the chat works on it
live: false
start: /shell/w/ops/app/tasks

model:
  - calls: [{ tool: tasks__complete_task, args: { id: 2 } }]
  - text: It is done.
  - calls: [{ tool: tasks__add_task, args: { title: Call catering } }]
  - text: I added it.

steps:
  - expect:
      screen: Rebook connections for LK531
      page:
        {
          selector: nav,
          contains: [Tasks, Dashboards, Seating, Gates, View all],
          lacks: [Loads, Shift report, New task],
        }

  # A page with no entry, and a link from there to one task.
  - click: { screen: true, button: Shift report }
  - expect: { address: /shell/w/ops/app/tasks/report, screen: 1 of 5 done }
  - click: { screen: true, button: Confirm the wheelchair }
  - expect: { address: /shell/w/ops/app/tasks?target=tasks%3A%2F%2Ftask%2F2 }
  - reload
  - expect:
      screen: { contains: [Confirm the wheelchair, No file is attached], lacks: Rebook }
      page: { selector: "[data-oriel-context]", contains: "Open task: #2" }

  - send: Mark this as done
  - expect:
      reply: It is done.
      prompt: [open beside this chat, "Open task: #2"]
      page: { selector: "[data-oriel-context]", contains: (done) }

  # The list is hidden while the agent changes it.
  - click: { selector: "[aria-label=Breadcrumb] button" }
  - expect: { address: /shell/w/ops/app/tasks, screen: Rebook }
  - click: { link: Gates }
  - expect: { address: /shell/w/ops/app/gates, screen: 55 min late }
  - send: Add a task to call catering
  - expect:
      reply: I added it.
      prompt: { contains: Gates, lacks: Open task }
  - back
  - expect: { address: /shell/w/ops/app/tasks, screen: Call catering }

  - click: { screen: true, button: Task settings }
  - expect: { address: /shell/w/ops/settings/apps/tasks, screen: ["Done tasks kept: 2", Clear done tasks] }

  - width: 375
  - click: Open the navigation
  - click: { link: New task }
  - expect: { address: /shell/w/ops/app/tasks/new, screen: "Open tasks: 4" }
