#include "dashboard/gantry_track.hpp"

namespace dashboard {
namespace {

reports::Json area_json(const common::Area& area) {
  return {area.x.low, area.y.low, area.x.high - area.x.low, area.y.high - area.y.low};
}

reports::Json solids_json(const std::vector<language::Solid>& solids, common::Vec2 offset) {
  auto list = reports::Json::array();
  for (const auto& solid : solids)
    list.push_back({{"name", solid.name}, {"area", area_json(solid.area.moved(offset))}});
  return list;
}

}  // namespace

void GantryTrack::moves(const planning::GantryJob& job, const planning::PlannedJob& planned, Seconds now) {
  const bool to_viewpoint = job.then_look && !job.terminal->camera;
  const bool openly_placed = !job.secret && (planned.pressing_ends > 0 || job.travel);
  // Parking only lifts the tool, and leaving a fixed camera's view keeps one coordinate.
  destination_ = {planned.end, job.then_look || openly_placed, to_viewpoint || openly_placed};
  hidden_ = hidden_ || job.secret;
  over_secret_ = over_secret_ || job.secret;
  if (hidden_ || path_.empty()) return path_.clear();
  path_ = {{path_.back().at, now}};
  for (size_t i = 0; i < planned.path.size(); ++i) {
    const auto& move = planned.path[i];
    if (move.dwell > 0) path_.push_back({move.to, now + planned.end_times[i] - move.dwell});
    path_.push_back({move.to, now + planned.end_times[i]});
  }
}

void GantryTrack::rests(common::Vec3 position) {
  if (const auto goal = std::exchange(destination_, std::nullopt); goal && goal->at == position) {
    hidden_ = hidden_ && !goal->tells_nothing;
    over_secret_ = over_secret_ && !goal->leaves_secret;
  }
  if (!hidden_) path_ = {{position}};
}

void GantryTrack::lost() {
  path_.clear();
  destination_.reset();
}

reports::Json GantryTrack::to_json() const {
  auto path = reports::Json::array();
  for (const auto& [at, time] : path_) path.push_back({at.x, at.y, at.z, reports::to_millisecond(time)});
  const auto* known = path_.size() > 1 ? "moving" : "resting";
  return {{"state", hidden_ ? "hidden" : path_.empty() ? "unknown" : known}, {"path", path}};
}

reports::Json layout_of(const language::Rig& rig) {
  auto terminals = reports::Json::array();
  for (const auto& terminal : rig.terminals) {
    const auto& model = *terminal.model;
    auto keys = reports::Json::array();
    for (const auto& key : model.keys) {
      const auto half = model.keypad.key_size * 0.5;
      const auto area = common::Area{{-half.x, half.x}, {-half.y, half.y}}.moved(terminal.at + key.at.xy());
      keys.push_back({{"name", key.name}, {"area", area_json(area)}});
    }
    terminals.push_back({{"name", terminal.name},
                         {"model", model.name},
                         {"at", {terminal.at.x, terminal.at.y}},
                         {"solids", solids_json(model.heights, terminal.at)},
                         {"keys", keys}});
  }
  return {{"name", rig.name},
          {"simulated", rig.simulated},
          {"travel", area_json(rig.gantry.travel)},
          {"safe_height", rig.gantry.safe_height},
          {"obstacles", solids_json(rig.obstacles, {})},
          {"terminals", terminals}};
}

}  // namespace dashboard
