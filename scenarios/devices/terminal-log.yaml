suite: Terminal log
description: What a terminal writes on its service port must agree with what its screen shows.
rig: ../../config/rigs/twin.yaml
import: [../keywords/payment.yaml]
tags: [devices]

variables:
  device: ${terminal}-log

cases:
  - name: A purchase is logged and charged once
    steps:
      - send: charges
      - expect: {regex: 'charges=(\d+)', times: {at_least: 1}, into: before}
      - arm: {text: state=declined, times: never}
      - arm: state=approved cents=1250
        timeout: 3m
      - start purchase: {digits: 1250, shown: "12,50"}
      - present card
      - pay with the right PIN
      - expect approval
      - take card back
      - expect: state=ready
      - send: charges
      - expect: {regex: 'charges=(\d+)', into: after}
      - assert: after == before + 1

  - name: The shell refuses an unknown command
    variables: {device: left-log}
    steps:
      - send: reboot now
      - expect: {line: "unknown command 'reboot now'"}
      - expect: {prompt: terminal>}
