#include "commissioning/import.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commissioning/model_draft.hpp"
#include "commissioning/old_files.hpp"
#include "common/text.hpp"
#include "language/rig.hpp"

namespace commissioning {
namespace {

constexpr double least_key_travel_mm = 0.5;

struct OldDevice {
  OldPosition position;
  OldFile* layout = nullptr;
};

std::filesystem::path model_path(const OldFile& layout) {
  return std::filesystem::path("models") / (layout.path.stem().string() + ".yaml");
}

class Converter {
 public:
  explicit Converter(const std::vector<std::filesystem::path>& paths) {
    for (const auto& path : paths) diagnostics_.attempt([&] { files_.push_back(read_old_file(path, diagnostics_)); });
    diagnostics_.throw_if_any();
  }

  std::map<std::filesystem::path, std::string> convert() {
    place_devices();
    std::map<std::filesystem::path, std::string> texts;
    for (const auto& file : files_) {
      if (file.keys.empty()) continue;
      if (!texts.emplace(model_path(file), model_text(file)).second) {
        throw language::InputError(
            fmt::format("two files would both become {}; rename one", model_path(file).string()));
      }
    }
    if (!devices_.empty()) texts["rig.yaml"] = rig_text();
    diagnostics_.throw_if_any();
    return texts;
  }

 private:
  void place_devices() {
    std::vector<OldPosition> located;
    std::vector<OldFile*> layouts;
    for (auto& file : files_) {
      if (file.devices.empty()) {
        layouts.push_back(&file);
      } else if (file.keys.empty()) {
        located.insert(located.end(), file.devices.begin(), file.devices.end());
      } else {
        devices_.push_back({file.devices[0], &file});
        take_out_positions(file);
      }
    }
    if (!located.empty() && layouts.size() != 1 && layouts.size() != located.size()) {
      throw language::InputError(
          fmt::format("{} places {} devices, but {} layout files are given; give one for all, or one for each in "
                      "order. A layout file "
                      "is known by its key 'One' at 0 0, or by its 'Camera'",
                      located[0].where.file->path.string(), located.size(), layouts.size()));
    }
    for (size_t i = 0; i < located.size(); ++i) devices_.push_back({located[i], layouts[layouts.size() == 1 ? 0 : i]});
    for (const auto& device : devices_) safe_height_ = std::max(safe_height_, device.position.at.z);
  }

  // CncLibrary lists places to go to among the keys. They are known by lying at the safe height.
  void take_out_positions(OldFile& file) {
    const auto device = file.devices[0].at;
    std::erase_if(file.keys, [&](const OldPosition& key) {
      if (key.at.z != device.z) return false;
      positions_.push_back({key.name, key.at + common::Vec3{device.x, device.y, 0}, key.where});
      return true;
    });
    if (file.keys.empty()) diagnostics_.add(file.devices[0].where, "no key lies below this safe height");
  }

  std::string model_text(const OldFile& layout) {
    ModelDraft draft(layout.path.stem());
    draft.set_origin({0, 0});
    for (const auto& key : layout.keys) {
      if (const auto* other = draft.find(key.name))
        diagnostics_.add(key.where, fmt::format("the key '{}' is given twice", other->name));
      if (key.at.z < 0)
        diagnostics_.add(key.where, "this key is below the origin", "Z is the height at full press, and rises from 0");
      draft.mark(key.name, key.at);
      const double room = safe_height_ - language::Gantry().clearance - key.at.z;
      if (devices_.empty() || room >= draft.key_travel()) continue;
      if (room < least_key_travel_mm) {
        diagnostics_.add(key.where, fmt::format("this key reaches up to the safe height, {:g}", safe_height_),
                         "raise the device's Z, or correct the key's");
      } else {
        draft.set_key_travel(std::floor(room * 10) / 10);
      }
    }
    if (layout.camera) draft.set_view(*layout.camera, std::nullopt);
    return draft.to_yaml(
        "Written by 'orchestrator import'. 'orchestrator teach' adds the display's corners and idle screen.");
  }

  /// Only as far as the old files went, which the machine is known to reach.
  Node travel() const {
    common::Area area;
    const auto include = [&](common::Vec2 point) {
      area = {{std::min(area.x.low, std::floor(point.x)), std::max(area.x.high, std::ceil(point.x))},
              {std::min(area.y.low, std::floor(point.y)), std::max(area.y.high, std::ceil(point.y))}};
    };
    include({1, 1});
    for (const auto& [position, layout] : devices_) {
      for (const auto& key : layout->keys) include((position.at + key.at).xy());
      if (layout->camera) include(position.at.xy() + *layout->camera);
    }
    for (const auto& position : positions_) include(position.at.xy());
    return map_of({{"x", to_node(area.x)}, {"y", to_node(area.y)}, {"z", to_node(common::Range{0, safe_height_})}});
  }

  void add_once(Node& map, const OldPosition& position, Node value) {
    if (map.find(position.name) != nullptr)
      diagnostics_.add(position.where, fmt::format("the name '{}' is used twice", position.name));
    entry_of(map, position.name) = std::move(value);
  }

  std::string rig_text() {
    auto root = map_of({{"version", to_node(1)},
                        {"gantry", map_of({{"port", Node::scalar("/dev/serial/by-id/GANTRY_BOARD")},
                                           {"homing", Node::scalar("false")},
                                           {"zero", to_node(common::Vec3{0, 0, 0})},
                                           {"travel", travel()},
                                           {"safe_height", to_node(safe_height_)}})},
                        {"camera", map_of({{"source", Node::scalar("/dev/video0")}})}});
    for (const auto& position : positions_) {
      add_once(entry_of(root, "positions"), position,
               to_node(common::Vec3{position.at.x, position.at.y, safe_height_}));
    }
    for (const auto& [position, layout] : devices_) {
      add_once(entry_of(root, "terminals"), position,
               map_of({{"model", Node::scalar(model_path(*layout))}, {"at", to_node(position.at.xy())}}));
    }
    return to_yaml(root,
                   "Written by 'orchestrator import'. Name the port and the camera, and add cards and feeders as in\n"
                   "config/rigs/hardware.yaml. The travel covers only the imported positions.");
  }

  language::Diagnostics diagnostics_;
  std::vector<OldFile> files_;
  std::vector<OldDevice> devices_;
  std::vector<OldPosition> positions_;
  double safe_height_ = 0;
};

}  // namespace

std::map<std::filesystem::path, std::string> convert_old_files(const std::vector<std::filesystem::path>& files) {
  return Converter(files).convert();
}

}  // namespace commissioning
