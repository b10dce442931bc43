#include "twin/twin.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "twin/bench.hpp"
#include "twin/camera.hpp"
#include "twin/faults.hpp"
#include "twin/feeder_board.hpp"
#include "twin/linked_device.hpp"
#include "twin/touch_screen.hpp"
#include "twin/usb_link.hpp"

namespace twin {
namespace {

constexpr int card_contact_degrees = 10;  // The reader has the card when the servo stops this close to full travel.

bool holds_card_in(const BenchTerminal& terminal, int degrees) {
  const int inward = terminal.card_in_degrees >= terminal.card_out_degrees ? 1 : -1;
  return (terminal.card_in_degrees - degrees) * inward <= card_contact_degrees;
}

firmware::Angles cards_out(const Bench& bench) {
  firmware::Angles angles;
  for (const BenchTerminal& terminal : bench.terminals) {
    if (terminal.servo != 0) angles.degrees[terminal.servo - 1] = terminal.card_out_degrees;
  }
  return angles;
}

}  // namespace

struct Twin::Parts {
  /// Faults that lie in wait for the next chance, on one terminal or on any.
  class Ambushes {
   public:
    void add(std::optional<size_t> terminal) { waiting_.push_back(terminal); }

    bool strikes(size_t terminal) {
      const auto found = std::ranges::find_if(waiting_, [&](auto aim) { return aim.value_or(terminal) == terminal; });
      if (found == waiting_.end()) return false;
      waiting_.erase(found);
      return true;
    }

   private:
    std::vector<std::optional<size_t>> waiting_;
  };

  struct Station {
    const BenchTerminal& build;
    PaymentTerminal terminal;
    std::shared_ptr<Camera> camera;
  };
  struct KeyOwner {
    size_t station;
    const Key& key;
  };

  Parts(const std::filesystem::path& bench_file, uint64_t seed, const std::vector<std::string>& typed_faults)
      : bench(load_bench(bench_file)),
        faults(typed_faults, bench.terminal_names(), seed, bench.device_names()),
        crashes(seed, "crashes"),
        workspace(bench.obstacles()),
        grbl(bench.gantry, [this](const Stroke& stroke) { follow(stroke); }),
        feeders(cards_out(bench), bench.gantry.bootloader,
                {[this](int servo, int degrees) { move_card(servo, degrees); },
                 [this](int channel, bool on) { switch_power(channel, on); }}) {
    cameras.push_back(std::make_shared<Camera>(bench, Random(seed, "carriage camera"), [this] {
      return View{.centre = grbl.tool().xy() + bench.camera_offset,
                  .screens = screens(),
                  .still_for = now - moved_at,
                  .pages = pages()};
    }));
    for (const BenchTerminal& build : bench.terminals) add_station(build, seed);
    for (const BenchDevice& build : bench.devices) devices.push_back(make_device(build));
  }

  std::unique_ptr<LinkedDevice> make_device(const BenchDevice& build) {
    if (build.kind == BenchDevice::Kind::log_port) return make_log_port(stations[build.terminal].terminal);
    if (build.kind == BenchDevice::Kind::pid_board) return make_pid_board();
    return build.kind == BenchDevice::Kind::sdl_core ? make_sdl_core() : make_inference_board(build.data_type);
  }

  const LinkedDevice* find_device(const std::string& name) const {
    const auto found = std::ranges::find(bench.devices, name, &BenchDevice::name);
    return found == bench.devices.end() ? nullptr : devices[found - bench.devices.begin()].get();
  }

  void unplug_devices(std::optional<size_t> only) {
    for (size_t index = 0; index < devices.size(); ++index) {
      if (only.value_or(index) != index) continue;
      for (const auto& link : devices[index]->links()) link->unplug();
    }
  }

  void add_station(const BenchTerminal& build, uint64_t seed) {
    for (const Key& key : build.keys) key_owners.push_back({stations.size(), key});
    stations.push_back({build, PaymentTerminal(build.application, Random(seed, "terminal " + build.name))});
    if (!build.camera_blocked_within) return;
    stations.back().camera = std::make_shared<Camera>(
        bench, Random(seed, "camera " + build.name), [this, &build, area = *build.camera_blocked_within] {
          return View{build.display_centre, screens(), area.contains(grbl.tool().xy()), common::never, pages()};
        });
    cameras.push_back(stations.back().camera);
  }

  const Station& station(const std::string& name) const {
    for (const Station& candidate : stations) {
      if (candidate.build.name == name) return candidate;
    }
    throw std::out_of_range("the twin has no terminal '" + name + "'");
  }

  std::vector<Screen> screens() const {
    std::vector<Screen> all;
    all.reserve(stations.size());
    for (const Station& each : stations) all.push_back(each.terminal.screen());
    return all;
  }

  std::vector<TouchPage> pages() const {
    std::vector<TouchPage> all;
    all.reserve(stations.size());
    for (const Station& each : stations) all.push_back(each.terminal.page());
    return all;
  }

  void feel(const Workspace::Press& press) {
    const KeyOwner& owner = key_owners[press.key];
    if (missed_presses.strikes(owner.station)) return;
    Station& pressed = stations[owner.station];
    if (!owner.key.glass) return pressed.terminal.press(owner.key.name, press.time);
    pressed.terminal.advance_to(press.time);
    const Vec2 centre = pressed.build.display_centre;
    pressed.terminal.press(
        touched_widget(pressed.build.display, pressed.terminal.page(), press.landed - centre, press.lifted - centre),
        press.time);
  }

  void follow(const Stroke& stroke) {
    workspace.follow(stroke);
    if (stroke.direction.xy() != Vec2{}) moved_at = stroke.end();
  }

  void move_card(int servo, int degrees) {
    for (size_t index = 0; index < stations.size(); ++index) {
      Station& each = stations[index];
      const bool inserted = holds_card_in(each.build, degrees);
      if (each.build.servo != servo || inserted == each.terminal.has_card() || jams.strikes(index)) continue;
      each.terminal.set_card(inserted, now);
    }
  }

  void switch_power(int channel, bool on) {
    for (Station& each : stations) {
      if (each.build.power_channel == channel) each.terminal.set_power(on, now);
    }
  }

  void strike(const Fault& fault) {
    switch (fault.kind) {
      case FaultKind::gantry_reset:
        return grbl.hardware_reset();
      case FaultKind::gantry_unplug:
        return gantry_link->unplug();
      case FaultKind::limit:
        return grbl.trip_hard_limit();
      case FaultKind::feeder_unplug:
        return feeder_link->unplug();
      case FaultKind::feeder_jam:
        return jams.add(fault.terminal);
      case FaultKind::missed_press:
        return missed_presses.add(fault.terminal);
      case FaultKind::camera_freeze:
        return freeze_cameras(fault.terminal);
      case FaultKind::terminal_crash:
        return crash_terminal(fault.terminal);
      case FaultKind::device_unplug:
        return unplug_devices(fault.terminal);
      case FaultKind::button_disabled:
        return disable_tip_buttons(fault.terminal);
    }
  }

  void disable_tip_buttons(std::optional<size_t> only) {
    for (size_t index = 0; index < stations.size(); ++index) {
      if (only.value_or(index) == index) stations[index].terminal.disable("add-tip", now);
    }
  }

  /// The camera that watches this terminal, or all of them.
  void freeze_cameras(std::optional<size_t> terminal) {
    if (terminal) return (stations[*terminal].camera ? stations[*terminal].camera : cameras.front())->freeze();
    for (const auto& camera : cameras) camera->freeze();
  }

  void crash_terminal(std::optional<size_t> terminal) {
    if (stations.empty()) return;
    Station& victim = stations[terminal.value_or(crashes.below(stations.size()))];
    victim.terminal.crash(crashes.below(2) == 0, now);
  }

  /// When the parts next act on each other. In between, each may be moved on alone.
  Seconds next_meeting() const {
    Seconds next = std::min({grbl.next_event(), feeders.next_event(), faults.next_time()});
    for (const auto& camera : cameras) next = std::min(next, camera->next_event());
    return std::max(next, now);
  }

  /// Causes come before their effects: motion, keys, cards and power, screens, pictures.
  void step_to(Seconds time) {
    now = time;
    for (const auto& device : devices) device->advance_to(now);
    gantry_link->advance_to(now);
    workspace.rest_until(now);
    for (const Workspace::Press& press : workspace.take_presses()) feel(press);
    feeder_link->advance_to(now);
    for (Station& each : stations) each.terminal.advance_to(now);
    for (const auto& camera : cameras) camera->advance_to(now);
    while (faults.next_time() <= now) strike(faults.take_next());
  }

  const Bench bench;
  FaultPlan faults;
  Random crashes;
  Ambushes jams;
  Ambushes missed_presses;
  Seconds now = 0;
  Seconds moved_at = -common::never;  // When the carriage last moved in X or Y.
  Workspace workspace;
  std::vector<KeyOwner> key_owners;
  std::vector<Station> stations;
  Grbl grbl;
  FeederBoard feeders;
  std::shared_ptr<UsbLink> gantry_link = std::make_shared<UsbLink>(grbl);
  std::shared_ptr<UsbLink> feeder_link = std::make_shared<UsbLink>(feeders);
  std::vector<std::shared_ptr<Camera>> cameras;  // The carriage's comes first.
  std::vector<std::unique_ptr<LinkedDevice>> devices;
};

Twin::Twin(const std::filesystem::path& bench_file, uint64_t seed, const std::vector<std::string>& faults)
    : parts_(std::make_unique<Parts>(bench_file, seed, faults)) {}

Twin::~Twin() = default;

std::shared_ptr<protocols::Link> Twin::gantry_link() {
  return parts_->gantry_link;
}

std::shared_ptr<protocols::Link> Twin::feeder_link() {
  return parts_->feeder_link;
}

std::shared_ptr<protocols::FrameSource> Twin::carriage_camera() {
  return parts_->cameras.front();
}

std::shared_ptr<protocols::FrameSource> Twin::fixed_camera(const std::string& terminal) {
  for (const Parts::Station& station : parts_->stations) {
    if (station.build.name == terminal) return station.camera;
  }
  return nullptr;
}

std::vector<std::shared_ptr<protocols::Link>> Twin::device_links(const std::string& device) {
  const auto* found = parts_->find_device(device);
  if (found == nullptr) return {};
  return {found->links().begin(), found->links().end()};
}

Seconds Twin::next_event() const {
  Seconds next =
      std::min({parts_->next_meeting(), parts_->gantry_link->next_event(), parts_->feeder_link->next_event()});
  for (const auto& device : parts_->devices) next = std::min(next, device->next_event());
  return next;
}

void Twin::advance_to(Seconds now) {
  now = std::max(now, parts_->now);
  for (Seconds next = parts_->next_meeting(); next < now; next = parts_->next_meeting()) parts_->step_to(next);
  parts_->step_to(now);
  parts_->gantry_link->deliver();
  parts_->feeder_link->deliver();
  for (const auto& camera : parts_->cameras) camera->deliver();
  for (const auto& device : parts_->devices) {
    for (const auto& link : device->links()) link->deliver();
  }
}

Counters Twin::counters() const {
  Counters counters{.collisions = parts_->workspace.collision_count()};
  for (const Parts::Station& station : parts_->stations) {
    counters.charges += station.terminal.tally().charges;
    counters.prompt_timeouts += station.terminal.tally().prompt_timeouts;
    counters.blocked_cards += station.terminal.tally().blocked_cards;
  }
  return counters;
}

std::vector<std::string> Twin::terminals() const {
  return parts_->bench.terminal_names();
}

std::vector<std::string> Twin::devices() const {
  return parts_->bench.device_names();
}

bool Twin::device_plugged(const std::string& device) const {
  const auto* found = parts_->find_device(device);
  return found != nullptr && found->links().front()->plugged();
}

bool Twin::gantry_plugged() const {
  return parts_->gantry_link->plugged();
}

bool Twin::feeder_plugged() const {
  return parts_->feeder_link->plugged();
}

Vec3 Twin::tool() const {
  return parts_->grbl.tool();
}

std::vector<std::string> Twin::screen(const std::string& terminal) const {
  return parts_->station(terminal).terminal.screen();
}

bool Twin::has_card(const std::string& terminal) const {
  return parts_->station(terminal).terminal.has_card();
}

const std::vector<Collision>& Twin::collisions() const {
  return parts_->workspace.collisions();
}

}  // namespace twin
