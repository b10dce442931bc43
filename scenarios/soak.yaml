# Purchases round after round, to find terminals that crash or slow down:
#
#   orchestrator scenarios/soak.yaml --for 8h --shuffle --max-failures 50 --out results/soak
#   orchestrator scenarios/soak.yaml --repeat 500 --finish-by 06:30
#
# After a kill, the same command with --resume goes on. On the twin, add --fault chaos.
suite: Soak
rig: ../config/rigs/twin.yaml
import: [keywords/payment.yaml]

teardown:
  - see: {text: "${ready}", stays: true}

cases:
  - name: A purchase of ${shown} is approved
    terminals: each
    examples:
      - {digits: 2000, shown: "20,00"}
      - {digits: 395, shown: "3,95"}
      - {digits: 14780, shown: "147,80"}
    steps:
      - start purchase: {digits: "${digits}", shown: "${shown}"}
      - present card
      - pay with the right PIN
      - expect approval
      - take card back
