#include "dashboard/dashboard.hpp"

#include "dashboard/metrics.hpp"

namespace dashboard {

Routes Dashboard::routes() {
  Routes routes{.page = "dashboard.html"};
  view_.add_routes(routes);
  past_runs_.add_routes(routes);
  routes.get["/api/state"] = [this](const std::string& /*rest*/) { return json_response(to_json()); };
  routes.get["/metrics"] = [this](const std::string& /*rest*/) {
    return Response{.type = "text/plain; version=0.0.4; charset=utf-8", .body = metrics()};
  };
  routes.commands["start"] = [this](const Json& command) { start(command); };
  routes.commands["pause"] = [this](const Json& /*command*/) { steer(paused_, true); };
  routes.commands["resume"] = [this](const Json& /*command*/) { steer(paused_, false); };
  routes.commands["stop"] = [this](const Json& /*command*/) { steer(stopped_, true); };
  return routes;
}

// Suites are chosen by number, so that a request can name no file.
void Dashboard::start(const Json& command) {
  constexpr double most_rounds = 1'000'000;
  const auto rounds = command.value("rounds", 1.0);
  if (rounds < 1 || rounds > most_rounds) throw Refusal(http_status::bad_request, "rounds are from 1 to a million");
  RunOrder order{.rounds = static_cast<int64_t>(rounds)};
  for (const auto& number : command.at("suites")) {
    if (!number.is_number_unsigned() || number >= suites_.size())
      throw Refusal(http_status::bad_request, "there is no such suite");
    order.files.push_back(suites_[number.get<size_t>()].file);
  }
  if (order.files.empty()) throw Refusal(http_status::bad_request, "choose a suite");
  const std::lock_guard lock(mutex_);
  if (phase_ == Phase::starting || phase_ == Phase::running) throw Refusal(http_status::conflict, "a run is under way");
  order_ = std::move(order);
  phase_ = Phase::starting;
  paused_ = stopped_ = false;
  board_.reset();
  problem_.clear();
}

void Dashboard::steer(std::atomic<bool>& flag, bool value) {
  const std::lock_guard lock(mutex_);
  if (phase_ != Phase::starting && phase_ != Phase::running)
    throw Refusal(http_status::conflict, "no run is under way");
  flag = value;
}

std::optional<RunOrder> Dashboard::take_order() {
  const std::lock_guard lock(mutex_);
  return std::exchange(order_, std::nullopt);
}

void Dashboard::begin(std::shared_ptr<RunBoard> board, const std::filesystem::path& folder) {
  past_runs_.look_in(folder);
  const std::lock_guard lock(mutex_);
  board_ = std::move(board);
  folder_ = canonical(folder);
  phase_ = Phase::running;
}

void Dashboard::end(const std::string& problem) {
  view_.clock().stop();
  const std::lock_guard lock(mutex_);
  phase_ = board_ ? Phase::ended : Phase::idle;
  problem_ = problem;
}

std::string Dashboard::state() const {
  if (phase_ == Phase::idle) return "idle";
  if (phase_ == Phase::starting) return "starting";
  if (phase_ == Phase::ended) return stopped_ ? "stopped" : "ended";
  if (stopped_) return "stopping";
  if (paused_) return board_->cases_under_way() ? "pausing" : "paused";
  return "running";
}

Json Dashboard::to_json() const {
  auto suites = Json::array();
  for (const auto& suite : suites_)
    suites.push_back({{"name", suite.name}, {"file", suite.file.string()}, {"cases", suite.cases}});
  const std::lock_guard lock(mutex_);
  return {{"state", state()},
          {"problem", problem_},
          {"suites", suites},
          {"folder", folder_.filename().string()},
          {"run", board_ ? board_->to_json() : Json()},
          {"view", view_.to_json()}};
}

std::string Dashboard::metrics() {
  const std::lock_guard lock(mutex_);
  Metrics out;
  out.gauge("running", "1 during a run", phase_ == Phase::running ? 1 : 0);
  out.gauge("paused", "1 while no case may start", phase_ == Phase::running && paused_ ? 1 : 0);
  out.gauge("rig_seconds", "Rig time since the run began", std::floor(view_.clock().now()));
  return out.text() + (board_ ? board_->metrics() : "");
}

}  // namespace dashboard
