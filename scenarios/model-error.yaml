# yaml-language-server: $schema=../packages/cli/scenario.schema.json
description: A model's error is named in the chat, and Retry takes the turn up again
live: false

model:
  - error: The provider is overloaded
  - text: LK204 leaves from gate C2.

steps:
  - send: Which gate does LK204 leave from?
  - expect:
      notice: { kind: error, contains: The provider is overloaded }
  - reload
  - expect:
      notice: { kind: error, contains: The provider is overloaded }
  - retry
  - expect:
      reply: LK204 leaves from gate C2.
      prompt: Which gate does LK204 leave from?
