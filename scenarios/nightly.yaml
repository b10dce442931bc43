suite: Nightly
description: Every path through the payment application, on each terminal model.
rig: ../config/rigs/twin.yaml
import: [keywords/payment.yaml]
include:  # For a rig without these devices, run with --exclude devices.
  - devices/boards.yaml
  - devices/smartdevicelink.yaml
  - devices/terminal-log.yaml

teardown:
  - see: {text: "${ready}", stays: true}

cases:
  - name: A purchase of ${shown} is approved
    tags: [smoke, purchase]
    terminals: each
    examples:
      - {digits: 2000, shown: "20,00 €"}
      - {digits: 98765, shown: "987,65 €"}
    steps:
      - start purchase: {digits: "${digits}", shown: "${shown}"}
      - present card
      - pay with the right PIN
      - expect approval
      - take card back

  - name: A wrong PIN is refused
    tags: [pin]
    terminals: each
    steps:
      - start purchase: {digits: 750, shown: "7,50"}
      - present card
      - enter_pin: wrong
      - press: green
      - see: {line: "${pin_failed}", stays: true}
      - take card back

  - name: The bank's refusal is shown
    description: The test bank declines any amount that ends in 51 cents.
    tags: [purchase, decline]
    terminals: each
    steps:
      - start purchase: {digits: 1051, shown: "10,51"}
      - present card
      - pay with the right PIN
      - see: {line: "${declined}", stays: true}
      - take card back

  - name: An amount can be corrected before paying
    tags: [purchase, keypad]
    terminals: each
    steps:
      - enter amount: {digits: 349, shown: "3,49"}
      - press: yellow
      - see: {text: "0,34", stays: true}
      - type: 60
      - read: {regex: '(\d+,\d\d)', into: amount, stays: true}
      - assert: number(amount) == 34.60
      - confirm amount
      - present card
      - pay with the right PIN
      - expect approval
      - take card back

  - name: The cashier cancels at the amount
    tags: [smoke, cancel]
    terminals: each
    steps:
      - enter amount: {digits: 5, shown: "0,05"}
      - cancel

  - name: The cashier cancels before the card
    tags: [cancel]
    terminals: each
    steps:
      - start purchase: {digits: 480, shown: "4,80"}
      - cancel

  - name: The customer cancels at the PIN
    tags: [cancel, pin]
    terminals: each
    steps:
      - start purchase: {digits: 1600, shown: "16,00"}
      - present card
      - cancel
      - take card back

  - name: A purchase without a card times out
    description: It watches for longer than a prompt lasts, so it runs alone.
    tags: [timeout]
    steps:
      - start purchase: {digits: 300, shown: "3,00"}
      - see: {text: "${timed_out}", timeout: 40s}
