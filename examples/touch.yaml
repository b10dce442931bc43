# One suite for two touch models that differ in resolution, theme and layout. See docs/touch-screens.md.
suite: Touch screens
rig: ../config/rigs/touch.yaml
import: ../scenarios/keywords/payment.yaml

keywords:
  open the tip dialog:
    steps:
      - click: Add tip
      - wait_appears: {text: Choose a tip, inside: {class: popup}, stays: true}

  pay:
    steps:
      - confirm amount
      - present card
      - pay with the right PIN  # on a pad that is shuffled for each payment
      - expect approval
      - see: {image: images/tick.png, stays: true}
      - take card back
      - see: {text: "${ready}", stays: true}

cases:
  - name: A purchase with a tip
    terminals: each
    steps:
      - enter amount: {digits: 2000, shown: "20,00 €"}
      - open the tip dialog
      - click: {text: 15%, class: button}
      - wait_disappears: {class: popup, stays: true}
      - see: {text: "23,00 €", stays: true}
      - pay

  - name: The total is rounded up with the slider
    terminals: each
    steps:
      - enter amount: {digits: 1340, shown: "13,40 €"}
      - open the tip dialog
      - drag: {from: {image: images/knob.png}, to: Round up}
      - see: {text: "15,00 €", stays: true}
      - pay
