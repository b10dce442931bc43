#include "devices/sdl/names.hpp"

#include <algorithm>
#include <sstream>

namespace devices::sdl {
namespace {

// Numbers the words from `first` on. A dash stands for a number that is not in use.
void add_names(Names& names, uint32_t first, const char* words) {
  std::istringstream stream(words);
  for (std::string word; stream >> word; ++first) {
    if (word != "-") names.emplace(word, first);
  }
}

}  // namespace

const Names& function_ids() {
  static const Names ids = [] {
    Names names;
    add_names(
        names, 1,
        "RegisterAppInterface UnregisterAppInterface SetGlobalProperties ResetGlobalProperties AddCommand "
        "DeleteCommand AddSubMenu DeleteSubMenu CreateInteractionChoiceSet PerformInteraction "
        "DeleteInteractionChoiceSet Alert Show Speak SetMediaClockTimer PerformAudioPassThru EndAudioPassThru "
        "SubscribeButton UnsubscribeButton SubscribeVehicleData UnsubscribeVehicleData GetVehicleData ReadDID "
        "GetDTCs ScrollableMessage Slider ShowConstantTBT AlertManeuver UpdateTurnList ChangeRegistration "
        "GenericResponse PutFile DeleteFile ListFiles SetAppIcon SetDisplayLayout DiagnosticMessage SystemRequest "
        "SendLocation DialNumber ButtonPress - GetInteriorVehicleData SetInteriorVehicleData GetWayPoints "
        "SubscribeWayPoints UnsubscribeWayPoints GetSystemCapability SendHapticData SetCloudAppProperties "
        "GetCloudAppProperties PublishAppService GetAppServiceData GetFile PerformAppServiceInteraction "
        "UnpublishAppService CancelInteraction CloseApplication ShowAppMenu CreateWindow DeleteWindow "
        "GetInteriorVehicleDataConsent ReleaseInteriorVehicleDataModule SubtleAlert ");
    add_names(
        names, 32768,
        "OnHMIStatus OnAppInterfaceUnregistered OnButtonEvent OnButtonPress OnVehicleData OnCommand "
        "OnTBTClientState OnDriverDistraction OnPermissionsChange OnAudioPassThru OnLanguageChange OnKeyboardInput "
        "OnTouchEvent OnSystemRequest OnHashChange OnInteriorVehicleData OnWayPointChange OnRCStatus "
        "OnAppServiceData OnSystemCapabilityUpdated OnSubtleAlertPressed OnUpdateFile OnUpdateSubMenu "
        "OnAppCapabilityUpdated ");
    add_names(names, 65536, "EncodedSyncPData SyncPData");
    add_names(names, 98304, "OnEncodedSyncPData OnSyncPData");
    return names;
  }();
  return ids;
}

const Names& hmi_result_codes() {
  static const Names codes = [] {
    Names names;
    add_names(names, 0,
              "SUCCESS UNSUPPORTED_REQUEST UNSUPPORTED_RESOURCE DISALLOWED REJECTED ABORTED IGNORED RETRY IN_USE "
              "DATA_NOT_AVAILABLE TIMED_OUT INVALID_DATA CHAR_LIMIT_EXCEEDED INVALID_ID DUPLICATE_NAME "
              "APPLICATION_NOT_REGISTERED WRONG_LANGUAGE OUT_OF_MEMORY TOO_MANY_PENDING_REQUESTS NO_APPS_REGISTERED "
              "NO_DEVICES_CONNECTED WARNINGS GENERIC_ERROR USER_DISALLOWED TRUNCATED_DATA SAVED READ_ONLY ");
    return names;
  }();
  return codes;
}

const Names& control_frames() {
  static const Names infos = [] {
    Names names;
    add_names(names, 0,
              "Heartbeat StartService StartServiceACK StartServiceNAK EndService EndServiceACK EndServiceNAK "
              "RegisterSecondaryTransport RegisterSecondaryTransportACK RegisterSecondaryTransportNAK");
    add_names(names, 253, "TransportEventUpdate ServiceDataACK HeartbeatACK");
    return names;
  }();
  return infos;
}

std::string name_of(const Names& names, uint32_t number) {
  const auto found = std::find_if(names.begin(), names.end(), [&](auto& entry) { return entry.second == number; });
  return found != names.end() ? found->first : std::to_string(number);
}

}  // namespace devices::sdl
