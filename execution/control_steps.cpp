#include "execution/control_steps.hpp"

#include <fmt/core.h>

#include <deque>

#include "control/findings.hpp"
#include "control/loop_session.hpp"

namespace execution {
namespace {

using control::Point;

/// Where a step's finished runs are kept.
struct ProgressPlace {
  int64_t case_id = 0;
  std::string key;
};

/// Runs made of another study, or of an FMU that has been replaced since, must not count after a resume.
std::string progress_key(int ordinal, const control::Order& order, const language::Masker& secrets) {
  auto study = secrets.mask(order.description);
  for (const auto& controller : order.study.controllers) {
    if (const auto* fmu = std::get_if<control::Fmu>(&controller.system)) study += std::to_string(fmu->checksum);
  }
  return fmt::format("runs {} {:x}", ordinal, std::hash<std::string>()(study));
}

/// Gets the runs of one step made, by workers and devices.
class Investigation {
 public:
  Investigation(Station& station, DeviceSteps& devices, const language::ControlStep& step, const control::Order& order,
                std::optional<ProgressPlace> place, std::string_view progress)
      : station_(station),
        devices_(devices),
        step_(step),
        order_(order),
        place_(std::move(place)),
        hunt_(order, progress),
        on_device_(order.study.has<control::DeviceLoop>()),
        portable_(!on_device_ && !order.study.has<control::Fmu>()),
        began_(station.now()),
        noted_(began_) {}

  Task<> run() {
    while (goes_on()) co_await run_round();
    if (breach_) co_return {};
    auto& findings = findings_.emplace(order_, hunt_.runs());
    findings.ran_out_of_time = !hunt_.over();
    findings.recalled = hunt_.recalled();
    co_return co_await add_traces(findings);
  }

  /// Once it has run.
  const control::Findings& findings() const { return breach_ ? *breach_ : findings_.value(); }

 private:
  bool goes_on() const {
    return !hunt_.over() && !breach_ && (hunt_.runs().empty() || station_.now() < began_ + order_.time);
  }

  // A piece is long enough to be worth a message, and short enough to lose in a kill.
  size_t piece_size() const {
    constexpr size_t samples_in_a_piece = 50'000;
    size_t samples = 0;
    for (const auto& controller : order_.study.controllers) samples += controller.timing.samples();
    return portable_ ? std::max<size_t>(1, samples_in_a_piece / samples) : 1;
  }

  // Every piece is awaited, even after a failure, since each still refers to this object.
  Task<> run_round() {
    const auto points = hunt_.wanted();
    std::deque<Task<>> under_way;
    std::exception_ptr failure;
    for (auto next = points.begin();;) {
      const size_t room = on_device_ ? 1 : 2 * workers_;
      if (next != points.end() && !failure && goes_on() && under_way.size() < room) {
        const auto end = next + std::min<ptrdiff_t>(piece_size(), points.end() - next);
        under_way.push_back(run_piece({std::exchange(next, end), end}));
        continue;
      }
      if (under_way.empty()) break;
      const auto oldest = under_way.front();
      under_way.pop_front();
      try {
        co_await oldest;
      } catch (...) {
        if (!failure) failure = std::current_exception();
      }
    }
    if (failure) std::rethrow_exception(failure);
    co_return {};
  }

  Task<> run_piece(std::vector<Point> points) {
    // A device may never do the same again, so the traces of its worst run are kept.
    auto result = co_await simulate(points, on_device_ || !order_.searches);
    if (breach_) co_return {};
    workers_ = result.workers;
    if (place_) station_.save_progress(place_->case_id, place_->key, control::Hunt::encode(points, result.scores));
    hunt_.record(points, result.scores);
    if (!result.traces.empty() && control::Findings(order_, hunt_.runs()).shown.point == points[0]) {
      kept_ = {points[0], std::move(result.traces)};
    }
    show_progress();
    co_return {};
  }

  /// Gives nothing after a breach.
  Task<control::BatchResult> simulate(std::vector<Point> points, bool wants_traces) {
    control::Batch batch{order_.description, points, {}, wants_traces, portable_};
    control::BatchResult result;
    for (size_t i = 0; i < step_.devices.size(); ++i) {
      if (step_.devices[i] == nullptr) continue;
      const auto& controller = order_.study.controllers[i];
      const auto& loop = std::get<control::DeviceLoop>(controller.system);
      const devices::RunLoop run{std::make_shared<const control::LoopRun>(control::LoopRun{
          loop, controller.timing, controller.physical, order_.study.model->stimulus(points[0], controller.timing)})};
      auto trace = co_await devices_.run_loop(*step_.devices[i], run);
      if (loop.stops_on_breach && !controller.physical.contains(trace.back())) {
        std::vector<control::Trace> traces(i + 1);
        traces[i] = std::move(trace);
        breach_.emplace(order_, hunt_.runs(), points[0], std::move(traces));
        co_return result;
      }
      batch.recorded.push_back(std::move(trace));
    }
    try {
      result = co_await station_.simulate(batch);
    } catch (const RigError& error) {
      throw RigError(points.size() > 1 ? error.what()
                                       : fmt::format("at {}: {}", shown_point(order_, points[0]), error.what()));
    }
    co_return result;
  }

  Task<> add_traces(control::Findings& findings) {
    const std::vector<Point> point(1, findings.shown.point);
    if (kept_.first == point[0]) findings.traces = std::move(kept_.second);
    const int runs = std::max(order_.repeats, findings.traces.empty() ? 1 : 0);
    for (int run = 0; run < runs; ++run) {
      auto result = co_await simulate(point, true);
      if (breach_) break;
      if (order_.repeats > 0) findings.repeated.push_back(result.scores[0]);
      if (findings.traces.empty()) findings.traces = std::move(result.traces);
    }
    co_return {};
  }

  void show_progress() {
    constexpr Seconds between_updates = 0.2;
    constexpr Seconds between_notes = 60;  // For a log file, which shows no step under way.
    const Seconds now = station_.now();
    if (!order_.searches || hunt_.runs().empty() || hunt_.over() || now < shown_ + between_updates) return;
    shown_ = now;
    const auto text =
        fmt::format("search: {} of {} runs made; the worst {} so far is {:.6g}", hunt_.runs().size(), order_.budget,
                    order_.results()[order_.objective].name, hunt_.worst().scores[order_.objective]);
    station_.show_step(text);
    if (now < noted_ + between_notes) return;
    noted_ = now;
    station_.record(reports::RigEvent{now, reports::RigEvent::Kind::note, "", text});
  }

  Station& station_;
  DeviceSteps& devices_;
  const language::ControlStep& step_;
  const control::Order& order_;
  std::optional<ProgressPlace> place_;
  control::Hunt hunt_;
  bool on_device_;
  bool portable_;
  size_t workers_ = 1;
  Seconds began_;
  Seconds noted_;
  Seconds shown_ = -common::never;
  std::pair<Point, std::vector<control::Trace>> kept_;
  std::optional<control::Findings> findings_;
  std::optional<control::Findings> breach_;
};

}  // namespace

Task<> ControlSteps::perform(const language::ControlStep& step, reports::StepRecord& record) {
  const auto order = control::read_order(step);
  std::optional<ProgressPlace> place;
  std::string progress;
  ++steps_begun_;
  if (case_id_ && order.searches) {
    place = ProgressPlace{*case_id_, progress_key(steps_begun_, order, lane_.secrets())};
    progress = co_await lane_.station.load_progress(place->case_id, place->key);
  }
  Investigation investigation(lane_.station, devices_, step, order, place, progress);
  co_await investigation.run();
  const auto& findings = investigation.findings();

  for (auto& [name, text] : files_of(findings, [&](const std::string& own) { return lane_.secrets().mask(own); })) {
    record.attachments.push_back({name, std::move(text)});
  }
  language::Node values{.kind = language::Node::Kind::map};
  for (const auto& [name, value] : findings.measurements()) {
    measurements_[name] = value;
    if (step.into.empty()) continue;
    measurements_[lane_.secrets().mask(step.into[0]) + "." + name] = value;
    // Expressions have no infinity.
    const double finite = std::min(value, std::numeric_limits<double>::max());
    values.entries.push_back({name, {}, language::Node::scalar(fmt::format("{}", finite))});
  }
  if (!step.into.empty()) lane_.interpreter.variables().assign(step.into[0], {std::move(values)});
  if (findings.failed()) throw StepFailure(findings.message());
  record.message = findings.message();
  co_return {};
}

}  // namespace execution
