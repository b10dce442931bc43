#include "dashboard/rig_view.hpp"

#include <algorithm>
#include <charconv>

#include "dashboard/keep_last.hpp"

namespace dashboard {
namespace {

constexpr size_t shots_kept = 8;

}  // namespace

void RigView::show(const language::Rig* rig, const language::Masker& secrets) {
  const std::lock_guard lock(mutex_);
  layout_ = rig != nullptr && rig->has_gantry ? layout_of(*rig) : Json();
  secrets_ = secrets;
  secrets_on_screen_.clear();
  gantry_ = {};
  pictures_safe_since_ = 0;
  latest_.clear();
  recent_.clear();
  fetched_.clear();
}

void RigView::set_layout(const language::Rig& rig) {
  const std::lock_guard lock(mutex_);
  layout_ = layout_of(rig);
}

void RigView::attach(actors::RunSetup& setup, double speed) {
  setup.watcher = this;
  clock_.start(setup.start_time, setup.world ? std::optional(speed) : std::nullopt);
  if (!setup.world) return;
  setup.world->advance_to = [this, advance = setup.world->advance_to, start = setup.start_time,
                             interrupted = setup.interrupted](Seconds time) {
    clock_.wait_until(start + time, interrupted);
    advance(time);
  };
}

void RigView::gantry_moves(const planning::GantryJob& job, const planning::PlannedJob& planned, Seconds now) {
  const std::lock_guard lock(mutex_);
  gantry_.moves(job, planned, now);
}

void RigView::gantry_rests(common::Vec3 position, Seconds now) {
  const std::lock_guard lock(mutex_);
  if (gantry_.pictures_hidden()) pictures_safe_since_ = now;
  gantry_.rests(position);
}

void RigView::gantry_lost() {
  const std::lock_guard lock(mutex_);
  gantry_.lost();
}

void RigView::frame_taken(const language::Terminal& terminal, const execution::Frame& frame,
                          const execution::LaneMemory& memory) {
  std::unique_lock lock(mutex_);
  auto& secrets = secrets_on_screen_.try_emplace(terminal.name, secrets_).first->second;
  for (const auto& secret : memory.typed_secrets) secrets.add_typed(secret);
  if (gantry_.pictures_hidden() || memory.secret_pad || frame.exposed < pictures_safe_since_) return;
  const auto& corners = terminal.camera ? terminal.camera->corners : terminal.model->corners;
  RawPicture raw{frame.image, frame.exposed, {.corners = corners, .language = terminal.language()}, secrets};
  if (terminal.model->touch && pin_pads_ == PinPads::blurred) raw.blur = RawPicture::Blur::pin_pad_too;
  lock.unlock();
  add_picture(terminal.name, std::move(raw));
}

void RigView::add_picture(const std::string& terminal, RawPicture raw) {
  const std::lock_guard lock(mutex_);
  const auto shot = latest_[terminal] = std::make_shared<Shot>();
  shot->serial = ++serial_;
  shot->raw = std::move(raw);
  keep_last(recent_, shot, shots_kept);
}

void RigView::add_routes(Routes& routes) {
  routes.get["/picture/"] = [this](const std::string& serial) { return picture(serial); };
  routes.commands["speed"] = [this](const Json& command) { clock_.set_speed(command.at("speed").get<double>()); };
}

Json RigView::to_json() const {
  const std::lock_guard lock(mutex_);
  auto pictures = Json::array();
  for (const auto& [terminal, shot] : latest_) {
    if (gantry_.pictures_hidden()) break;
    pictures.push_back(
        {{"terminal", terminal}, {"serial", shot->serial}, {"exposed", reports::to_millisecond(shot->raw.exposed)}});
  }
  // A virtual clock steps from one event to the next, and a key going down is an event.
  const Seconds now = gantry_.position_hidden() ? std::floor(clock_.now()) : reports::to_millisecond(clock_.now());
  const auto speed = clock_.speed();
  return {{"now", now},
          {"speed", speed ? Json(*speed) : Json()},
          {"layout", layout_},
          {"gantry", gantry_.to_json()},
          {"pictures_hidden", gantry_.pictures_hidden()},
          {"pictures", pictures}};
}

std::shared_ptr<RigView::Shot> RigView::shot(int64_t serial) const {
  const std::lock_guard lock(mutex_);
  for (const auto& latest : latest_) {
    if (latest.second->serial == serial) return latest.second;
  }
  for (const auto* shots : {&recent_, &fetched_}) {
    if (const auto found = std::ranges::find(*shots, serial, &Shot::serial); found != shots->end()) return *found;
  }
  throw Refusal(http_status::not_found, "that picture is no longer kept");
}

RawPicture RigView::raw_picture(int64_t serial) const {
  return shot(serial)->raw;
}

Response RigView::picture(const std::string& serial) {
  int64_t number = 0;
  std::from_chars(serial.data(), serial.data() + serial.size(), number);
  const auto found = shot(number);
  std::call_once(found->censored, [&] {
    found->jpeg = censor_.safe_jpeg(found->raw);
    const std::lock_guard lock(mutex_);
    keep_last(fetched_, found, shots_kept);
  });
  return {.type = "image/jpeg", .body = found->jpeg};
}

}  // namespace dashboard
