# For a self-hosted runner labelled `rig` that has orchestrator installed and the rig plugged in.
# Do not add `pull_request` in a public repository: anyone could then move the machine.
name: Nightly
on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: rig  # There is one gantry.
jobs:
  nightly:
    runs-on: [self-hosted, linux, rig]
    timeout-minutes: 480
    env:
      RIG: config/rigs/twin.yaml  # Your own rig, once it is commissioned.
      LEFT_CARD_PIN: ${{ secrets.LEFT_CARD_PIN }}
    steps:
      - uses: actions/checkout@v4
      - run: orchestrator check scenarios/nightly.yaml --rig "$RIG"
      # With exec, cancelling the job reaches the program, which then parks the gantry.
      - run: exec orchestrator scenarios/nightly.yaml --rig "$RIG" --out results
      # Even a killed run has its journal.
      - if: always() && hashFiles('results/journal.sqlite') != ''
        run: orchestrator report results
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
