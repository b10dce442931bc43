suite: Inference boards
description: Sample data goes to each board by Test-over-Serial, in place of its camera or microphone.
rig: ../../config/rigs/twin.yaml
tags: [devices]

cases:
  - name: Stripes are told apart
    steps:
      - serial_test: {config: samples/stripes.json, device: image-board}

  - name: A ${pitch} tone is heard
    examples:
      - {pitch: low}
      - {pitch: high}
    steps:
      - serial_test:
          device: sound-board
          file: samples/${pitch}.wav
          type: audio-pcm-16khz-mono-s16
          label: ${pitch}
          regex: 'Heard (\w+) \(\d+\) @\d+ms'
          expr: groups[1] == label
