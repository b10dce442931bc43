suite: SmartDeviceLink
description: Plays both the apps and the HMI of a head unit's Core.
rig: ../../config/rigs/twin.yaml
import: [../keywords/sdl.yaml]
tags: [devices]

variables:
  device: core

setup:
  - start HMI

cases:
  - name: An alert reaches the HMI, and its answer the app
    steps:
      - register app: Weather
      - activate app: ${app_id}
      - arm:
          method: UI.Alert
          with: {alertText1: Hail, appID: "${app_id}"}
          do:
            - run_after:
                delay: 500ms
                steps:
                  - hmi_respond: {to: "${message}", code: ABORTED}
      - app_request: {method: Alert, params: {alertText1: Hail}}
      - expect: {method: Alert, with: {success: false, resultCode: ABORTED}}

  - name: A file is stored, in protocol version ${version}
    examples: [{version: 2}, {version: 3}, {version: 5}]
    steps:
      - register app: {name: Files, version: "${version}"}
      - app_request: {method: PutFile, params: {syncFileName: low.wav, fileType: AUDIO_WAVE}, file: samples/low.wav}
      - expect: {method: PutFile, with: {success: true}}
      - app_request: ListFiles
      - expect: {method: ListFiles, with: {filenames: [low.wav]}}
      - app_stop

  - name: Only the active app of two may stream
    steps:
      - register app: {name: Maps, session: maps, type: NAVIGATION}
      - activate app: {id: "${app_id}", session: maps}
      - register app: {name: Radio, session: radio}
      - app_start: {service: audio, session: radio, refused: true}
      - always answer: Navigation.StartAudioStream
      - app_start: {service: audio, session: maps}
      - arm: {any: true, session: radio, times: never}
      - start_stream: {file: samples/high.wav, service: audio, session: maps, bandwidth: 2000}
      - expect: {method: Navigation.OnAudioDataStreaming, with: {available: true}}
      - expect: {event: stream_ended}
      - app_stop: {service: audio, session: maps}
