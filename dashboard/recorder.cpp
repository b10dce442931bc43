#include "dashboard/recorder.hpp"

#include <fmt/core.h>

#include "common/text.hpp"
#include "dashboard/screen_privacy.hpp"
#include "screens/picture.hpp"

namespace dashboard {
namespace {

constexpr size_t most_inputs_waiting = 32;
constexpr size_t longest_name = 200;

/// The steps that have a button, by their text.
std::vector<WrittenStep> button_steps(const language::Terminal& terminal) {
  std::vector<WrittenStep> steps;
  for (const auto* name : {"insert_card", "remove_card", "tap_card", "swipe_card"}) {
    if (terminal.feeder && terminal.feeder->actions.contains(name)) steps.push_back({name});
  }
  if (terminal.card) steps.insert(steps.end(), {{"enter_pin"}, {"enter_pin", Node::scalar("wrong")}});
  if (terminal.power_channel) steps.push_back({"power", Node::scalar("cycle")});
  steps.push_back({"wait", Node::scalar("5s")});
  return steps;
}

Json controls_of(const language::Terminal& terminal) {
  const auto& model = *terminal.model;
  std::vector<std::string> screen_keys;
  for (const auto& key : model.touch ? model.touch->keys : std::vector<language::Key>())
    screen_keys.push_back(key.name);
  std::vector<std::string> steps;
  for (const auto& step : button_steps(terminal)) steps.push_back(step.yaml());
  return {{"name", terminal.name},      {"model", model.name}, {"touch", model.touch.has_value()},
          {"screen_keys", screen_keys}, {"steps", steps},      {"card", terminal.card.has_value()}};
}

}  // namespace

Routes Recorder::routes() {
  Routes routes{.page = "recorder.html"};
  view_.add_routes(routes);
  teaching_.add_routes(routes);
  routes.get["/api/state"] = [this](const std::string& /*rest*/) { return json_response(to_json()); };
  routes.get["/crop/"] = [this](const std::string& name) {
    return Response{.type = "image/png",
                    .body = with_recording([&](Recording& recording) { return recording.image(name); })};
  };
  auto& commands = routes.commands;
  commands["press"] = [this](const Json& command) { press(command); };
  commands["touch"] = [this](const Json& command) { touch(command); };
  commands["step"] = [this](const Json& command) { run_step(command); };
  commands["mode"] = [this](const Json& command) { change_mode(command); };
  commands["save"] = [this](const Json& command) { save(command); };
  commands["pin"] = [this](const Json& command) { expect_pin(command.at("expected")); };
  commands["choose"] = [this](const Json& command) {
    with_recording([&](Recording& recording) { recording.choose(command.at("id"), command.at("chosen")); });
  };
  commands["restart"] = [this](const Json& /*command*/) {
    report_problem("");
    const std::lock_guard lock(mutex_);
    restart_ = true;
    work_.notify_all();
  };
  commands["stop"] = [this](const Json& /*command*/) { set_mode(Mode::finished); };
  return routes;
}

void Recorder::set_mode(Mode mode) {
  const std::lock_guard lock(mutex_);
  if (mode_ == Mode::finished || mode_.exchange(mode) == mode) return;
  progress_ = {};
  inputs_.clear();
  work_.notify_all();
}

void Recorder::change_mode(const Json& command) {
  const bool teach = command.at("teach");
  if (const std::lock_guard lock(mutex_); teach && !may_teach_) {
    throw Refusal(http_status::conflict,
                  "this model is one of the program's own; copy the rig and its models, and record with that --rig");
  }
  report_problem("");
  set_mode(teach ? Mode::teaching : Mode::recording);
}

void Recorder::set_terminal(const language::Terminal& terminal, bool may_teach) {
  const std::lock_guard lock(mutex_);
  terminal_ = terminal;
  may_teach_ = may_teach;
}

language::Terminal Recorder::terminal() const {
  const std::lock_guard lock(mutex_);
  if (mode_ != Mode::recording || !progress_.ready)
    throw Refusal(http_status::conflict, "the rig is not ready to record");
  return terminal_.value();
}

void Recorder::report_problem(const std::string& problem) {
  const std::lock_guard lock(mutex_);
  problem_ = problem;
  inputs_.clear();
}

void Recorder::queue(Input input) {
  const std::lock_guard lock(mutex_);
  if (inputs_.size() == most_inputs_waiting) throw Refusal(http_status::conflict, "wait until the rig has caught up");
  problem_.clear();
  inputs_.push_back(std::move(input));
  work_.notify_all();
}

void Recorder::press(const Json& command) {
  const auto model = terminal().model;
  const auto* key = model->find_key(command.at("key").get<std::string>());
  if (key == nullptr) throw Refusal(http_status::bad_request, "the model has no such key");
  queue(key_input(*key));
}

void Recorder::run_step(const Json& command) {
  const auto steps = button_steps(terminal());
  const auto step = std::ranges::find(steps, command.at("step").get<std::string>(), &WrittenStep::yaml);
  if (step == steps.end()) throw Refusal(http_status::bad_request, "the terminal has no such step");
  queue({*step});
}

// The click is read on the picture that the person saw. The step then finds its target afresh, as a replay will.
void Recorder::touch(const Json& command) {
  const auto touched = terminal();
  const auto raw = view_.raw_picture(command.at("picture"));
  if (!touched.model->touch || !raw.display.corners) {
    throw Refusal(http_status::conflict, "this model has no calibrated touch screen; use its keys, or teach it first");
  }
  const auto display = screens::rectify(raw.image, *raw.display.corners);
  const auto on_display = [&](const Json& fractions) {
    const cv::Vec3d point = display.to_frame.inv() * cv::Vec3d(fractions.at(0).get<double>() * raw.image.cols,
                                                               fractions.at(1).get<double>() * raw.image.rows, 1);
    const cv::Point2d pixel(point[0] / point[2], point[1] / point[2]);
    if (!cv::Rect2d({}, cv::Size2d(display.picture.size())).contains(pixel))
      throw Refusal(http_status::bad_request, "that is beside the display");
    return pixel;
  };
  const Stroke stroke{on_display(command.at("from")), on_display(command.at("to"))};
  const auto screen = parse(display.picture, touched.language());
  queue(gesture_input(screen, stroke, touched, raw.secrets, pin_expected_));
}

screens::Screen Recorder::parse(const cv::Mat& display, const std::string& language) {
  const std::lock_guard lock(parsing_);
  return parser_.parse(display, language);
}

std::optional<Input> Recorder::next_input() const {
  const std::lock_guard lock(mutex_);
  return inputs_.empty() ? std::nullopt : std::optional(inputs_.front());
}

void Recorder::take_input() {
  const std::lock_guard lock(mutex_);
  if (!inputs_.empty()) inputs_.pop_front();
  progress_.busy = true;
}

bool Recorder::take_restart() {
  const std::lock_guard lock(mutex_);
  progress_.busy = progress_.busy || restart_;
  return std::exchange(restart_, false);
}

void Recorder::await_work(const std::function<bool()>& interrupted) {
  constexpr std::chrono::milliseconds signal_poll{50};
  std::unique_lock lock(mutex_);
  while (inputs_.empty() && !restart_ && mode_ == Mode::recording && !interrupted()) work_.wait_for(lock, signal_poll);
}

void Recorder::show(Progress progress) {
  const std::lock_guard lock(mutex_);
  if (mode_ == Mode::recording) progress_ = std::move(progress);
}

void Recorder::save(const Json& command) {
  const std::string name(common::trim(command.at("name").get<std::string>()));
  if (name.empty() || name.size() > longest_name || name.find('\n') != std::string::npos ||
      common::printable(name) != name)
    throw Refusal(http_status::bad_request, fmt::format("the name is one line of up to {} characters", longest_name));
  if (with_recording(std::mem_fn(&Recording::empty))) throw Refusal(http_status::conflict, "nothing is recorded yet");
  with_recording([&](Recording& /*recording*/) { name_ = name; });
  save_changes();
}

std::string Recorder::fingerprint() const {
  return recording_.to_suite({name_});
}

bool Recorder::save_changes() {
  const std::lock_guard one_at_a_time(saving_);
  std::unique_lock lock(mutex_);
  const auto now = fingerprint();
  if (recording_.empty() || now == saved_) return !saved_.empty();
  const auto [recording, name, terminal] = std::tuple(recording_, name_, terminal_.value().name);
  lock.unlock();
  file_.save(recording, name, terminal);
  lock.lock();
  saved_ = now;
  return true;
}

Json Recorder::to_json() {
  constexpr std::array modes{"recording", "teaching", "finished"};
  const auto lesson = teaching_.to_json();
  const std::lock_guard lock(mutex_);
  const bool busy = progress_.busy || !inputs_.empty() || restart_;
  return {{"mode", modes.at(static_cast<size_t>(mode_.load()))},
          {"file", file_.path().string()},
          {"name", name_},
          {"saved", saved_ == fingerprint()},
          {"terminal", terminal_ ? controls_of(*terminal_) : Json()},
          {"ready", progress_.ready},
          {"busy", busy},
          {"waiting", inputs_.size()},
          {"doing", progress_.doing},
          {"clock_held", progress_.clock_held && !busy},
          {"pin_expected", pin_expected_.load()},
          {"pin_digits", progress_.pin_digits},
          {"problem", problem_},
          {"lines", recording_.to_json()},
          {"lesson", lesson},
          {"view", view_.to_json()}};
}

}  // namespace dashboard
