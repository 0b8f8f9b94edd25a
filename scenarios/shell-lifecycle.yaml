# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: A server hears of its install, a restart and its removal, and nobody else can use those tools or an admin's
live: false
start: /shell/w/ops/settings/apps/tasks

model:
  - calls: [{ tool: tasks__on_removing }, { tool: tasks__clear_done }]
  - text: I may not.

steps:
  - expect:
      screen: { contains: [Installed, "Done tasks kept: 1"], lacks: Removed }
  - click: { screen: true, button: Clear done tasks }
  - click: Allow once
  - expect:
      screen: "Done tasks kept: 0"
      page: { selector: "[data-oriel-toast=success]", contains: [Tasks, Done tasks cleared] }

  - click: Remove app
  - click: { selector: "dialog button:text-is('Remove app')" }
  - expect:
      page: { contains: Tasks was removed }
  - click: { link: Install an app }
  - click: Review Tasks
  - expect:
      page: { selector: main, contains: [Clear done tasks, Admins only], lacks: on_removing }
  - click: { selector: "main button:text-is('Install')" }
  - expect:
      page: { selector: main, contains: [Tasks is installed, The morning's tasks are on the list.] }

  # It deleted its data when it was removed, and began again. A restart is no new install.
  - restart
  - visit: /shell/w/ops/settings/apps/tasks
  - expect:
      screen: { contains: ["Done tasks kept: 1", "Removed, Installed", Resumed], lacks: "Installed, Installed" }

  - signIn: gate-agent
  - send: Remove everything
  - expect:
      reply: I may not.
      tools: { contains: tasks__list_tasks, lacks: [tasks__on_ready, tasks__on_removing, tasks__clear_done] }
  - reload
  - expect:
      screen: ["Done tasks kept: 1", Only an admin can clear them]
