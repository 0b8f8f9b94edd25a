# yaml-language-server: $schema=../../scenario.schema.json
description: The cart opens, and takes an item

servers:
  shop: { command: node, args: [cart-server.mjs] }

model:
  - calls:
      - tool: shop__show_cart
  - text: Here is your cart.

steps:
  - send: Show my cart
  - expect:
      reply: Here is your cart.
      prompt: The cart has 0 items
      app: { server: shop, contains: "Items: 0" }
  - click: { app: shop, button: Add one }
  - expect:
      app: { server: shop, contains: "Items: 1" }
