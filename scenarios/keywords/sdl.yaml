description: Brings up SDL Core's HMI connection, and registers and activates apps. Set the variable `device` to the Core.

variables:
  hmi_components: [Buttons, TTS, VR, BasicCommunication, UI, VehicleInfo, RC, Navigation, AppService]
  hmi_notifications:
    - BasicCommunication.OnAppRegistered
    - BasicCommunication.OnAppUnregistered
    - BasicCommunication.OnPutFile
    - BasicCommunication.OnFileRemoved
    - BasicCommunication.OnResumeAudioSource
    - BasicCommunication.OnSDLClose
    - BasicCommunication.OnSDLPersistenceComplete
    - BasicCommunication.OnSystemCapabilityUpdated
    - BasicCommunication.PlayTone
    - SDL.OnAppPermissionChanged
    - SDL.OnSDLConsentNeeded
    - SDL.OnStatusUpdate
    - UI.OnRecordStart
    - RC.OnRCStatus
    - Navigation.OnAudioDataStreaming
    - Navigation.OnVideoDataStreaming
    - AppService.OnAppServiceData
  hmi_language: EN-US
  hmi_audio: {samplingRate: 16KHZ, bitsPerSample: 16_BIT, audioType: PCM}
  hmi_presses: &presses {shortPressAvailable: true, longPressAvailable: true, upDownAvailable: true}

keywords:
  start HMI:
    description: Connects afresh, so that Core has no sessions or components left over.
    steps:
      - reconnect
      - repeat:
          times: 9
          as: nth
          steps:
            - set: {component: {eval: "hmi_components[nth - 1]"}}
            - hmi_request: {method: MB.registerComponent, params: {componentName: "${component}"}, into: request}
            - expect: {id: "${request}", valid_if: "${message.params.result} > 0"}
      - repeat:
          times: 17
          as: nth
          steps:
            - set: {notification: {eval: "hmi_notifications[nth - 1]"}}
            - hmi_request: {method: MB.subscribeTo, params: {propertyName: "${notification}"}, into: request}
            - expect: {id: "${request}", with: {result: OK}}
      - answer for the head unit
      - hmi_notify: BasicCommunication.OnReady
      - expect: {method: UI.IsReady, times: {at_least: 1}}

  always answer:
    description: Until `unpin` with the method's name. An expectation that a case arms itself comes first.
    parameters: [method, {result: {}}]
    steps:
      - arm:
          method: ${method}
          pin: ${method}
          do:
            - hmi_respond: {to: "${message}", params: "${result}"}

  answer for the head unit:
    steps:
      - always answer: [VR.IsReady, {available: true}]
      - always answer: [TTS.IsReady, {available: true}]
      - always answer: [UI.IsReady, {available: true}]
      - always answer: [Navigation.IsReady, {available: true}]
      - always answer: [VehicleInfo.IsReady, {available: true}]
      - always answer: [RC.IsReady, {available: false}]
      - always answer: [BasicCommunication.MixingAudioSupported, {attenuatedSupported: true}]
      - always answer: [BasicCommunication.GetSystemInfo, {ccpu_version: "1.0", language: "${hmi_language}", wersCountryCode: WAEGB}]
      - always answer: [VehicleInfo.GetVehicleData, {vin: TESTRIG0000000001}]
      - always answer: [VehicleInfo.GetVehicleType, {vehicleType: {make: Test, model: Rig, modelYear: "2024", trim: Base}}]
      - always answer: [UI.GetLanguage, {language: "${hmi_language}"}]
      - always answer: [VR.GetLanguage, {language: "${hmi_language}"}]
      - always answer: [TTS.GetLanguage, {language: "${hmi_language}"}]
      - always answer: [UI.GetSupportedLanguages, {languages: ["${hmi_language}"]}]
      - always answer: [VR.GetSupportedLanguages, {languages: ["${hmi_language}"]}]
      - always answer: [TTS.GetSupportedLanguages, {languages: ["${hmi_language}"]}]
      - always answer: [VR.GetCapabilities, {vrCapabilities: [TEXT]}]
      - always answer: [TTS.GetCapabilities, {speechCapabilities: [TEXT], prerecordedSpeechCapabilities: [HELP_JINGLE]}]
      - always answer: [Buttons.GetCapabilities, {capabilities: [{name: OK, <<: *presses}]}]
      - always answer:
          method: UI.GetCapabilities
          result:
            hmiZoneCapabilities: FRONT
            audioPassThruCapabilities: ${hmi_audio}
            pcmStreamCapabilities: ${hmi_audio}
            softButtonCapabilities: [{imageSupported: false, <<: *presses}]
            displayCapabilities:
              displayType: SDL_GENERIC
              graphicSupported: false
              mediaClockFormats: [CLOCK1]
              textFields:
                - {name: mainField1, characterSet: UTF_8, width: 500, rows: 1}
                - {name: alertText1, characterSet: UTF_8, width: 500, rows: 1}
      - always answer: UI.ChangeRegistration
      - always answer: VR.ChangeRegistration
      - always answer: TTS.ChangeRegistration
      - always answer: TTS.SetGlobalProperties
      - always answer: BasicCommunication.UpdateDeviceList
      - always answer: BasicCommunication.UpdateAppList

  register app:
    description: Opens a session and registers in it. Sets `app_id` to the HMI's number for the app.
    parameters: [name, {session: app}, {type: DEFAULT}, {version: 5}]
    steps:
      - app_start: {session: "${session}", version: "${version}"}
      - app_request:
          method: RegisterAppInterface
          session: ${session}
          into: request
          params:
            syncMsgVersion: {majorVersion: 8, minorVersion: 0}
            appName: ${name}
            appID: id-${session}
            appHMIType: ["${type}"]
            isMediaApplication: false
            languageDesired: ${hmi_language}
            hmiDisplayLanguageDesired: ${hmi_language}
      - expect: {id: "${request}", with: {success: true}}
      - expect: {method: OnHMIStatus, session: "${session}", times: {at_least: 1}}
      - expect: {method: BasicCommunication.OnAppRegistered, times: {at_least: 1}, into: registration}
      - set: {app_id: "${registration.params.application.appID}"}

  activate app:
    parameters: [id, {session: app}]
    steps:
      - hmi_request: {method: SDL.ActivateApp, params: {appID: "${id}"}, into: request}
      - expect: {id: "${request}", with: {code: 0}}
      - expect: {method: OnHMIStatus, session: "${session}", times: {at_least: 1}, into: status}
      - assert: ${status.params.hmiLevel} == 'FULL'
