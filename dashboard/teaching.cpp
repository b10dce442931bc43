#include "dashboard/teaching.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <fcntl.h>

#include "common/text.hpp"
#include "dashboard/keep_last.hpp"

namespace dashboard {
namespace {

constexpr std::string_view plain_keys = "hjklud1234tfvsw";
constexpr std::string_view keys_with_text = "gmxpic";
constexpr size_t longest_answer = 100;
constexpr size_t sayings_kept = 60;

/// The rig with the terminal as far as it has been taught.
language::Rig with_draft(const commissioning::Lesson& lesson) {
  auto model = std::make_shared<language::TerminalModel>();
  const auto origin = lesson.draft.keys().empty() ? common::Vec2() : lesson.draft.origin();
  for (const auto& key : lesson.draft.keys())
    model->keys.push_back({key.name, key.at - common::Vec3{origin.x, origin.y}});
  auto rig = lesson.rig;
  if (!model->keys.empty()) rig.terminals.push_back({.name = lesson.terminal, .model = model, .at = origin});
  return rig;
}

}  // namespace

void Teaching::add_routes(Routes& routes) {
  routes.commands["teach"] = [this](const Json& command) { type(command); };
}

void Teaching::type(const Json& command) {
  const auto key = command.at("key").get<std::string>();
  const auto text = command.value("text", std::string());
  const bool takes_text = key.size() == 1 && keys_with_text.find(key) != std::string_view::npos;
  if (!takes_text && (key.size() != 1 || plain_keys.find(key) == std::string_view::npos))
    throw Refusal(http_status::bad_request, "that key does nothing");
  // A line break would let the rest be taken for keys.
  if (takes_text && (text.empty() || text.size() > longest_answer ||
                     std::ranges::any_of(text, [](unsigned char c) { return std::iscntrl(c) != 0; })))
    throw Refusal(http_status::bad_request, "that needs a name, on one short line");
  const auto bytes = takes_text ? key + text + "\n" : key;
  const std::lock_guard lock(mutex_);
  if (keyboard_ < 0) throw Refusal(http_status::conflict, "the rig is not ready to teach");
  // Clicks that pile up would drive the tool on after the hand has stopped.
  int unread = 0;
  if (ioctl(keyboard_, FIONREAD, &unread) != 0 || unread > 0 || write(keyboard_, bytes.data(), bytes.size()) < 0)
    throw Refusal(http_status::conflict, "the gantry is still moving");
}

Json Teaching::to_json() {
  const std::lock_guard lock(mutex_);
  if (keyboard_ < 0) return {};
  refresh_();
  return {{"file", file_}, {"sayings", sayings_}};
}

void Teaching::give(commissioning::Lesson& lesson, const commissioning::Hardware& hardware,
                    commissioning::EventLoop& loop, commissioning::Gantry& gantry) {
  const auto own = hardware.fixed_cameras.find(lesson.terminal);
  const auto camera = own != hardware.fixed_cameras.end() ? own->second : hardware.carriage_camera;
  const auto exposing = std::make_shared<std::atomic<bool>>(false);
  const auto take_picture = [this, camera, exposing, &lesson] {
    if (!camera || exposing->exchange(true)) return;
    camera->capture([this, exposing, name = lesson.terminal,
                     language = lesson.draft.language()](const protocols::Capture& capture) {
      if (capture.problem.empty())
        view_.add_picture(
            name, {.image = capture.image, .display = {.language = language}, .blur = RawPicture::Blur::nothing});
      *exposing = false;
    });
  };
  bool connected = false;
  const auto hear = [&](const std::string& text) {
    view_.set_layout(with_draft(lesson));
    if (connected) view_.gantry_rests(gantry.position(), 0);
    connected = true;  // The teacher connects after its first words.
    const std::lock_guard lock(mutex_);
    keep_last(sayings_, text, sayings_kept);
  };

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "cannot teach");
  const std::shared_ptr<void> closer(nullptr, [&](void* /*nothing*/) {
    const std::lock_guard lock(mutex_);
    keyboard_ = -1;
    refresh_ = nullptr;
    for (const int end : ends) close(end);
  });
  view_.show(&lesson.rig);
  view_.clock().follow(0);
  {
    const std::lock_guard lock(mutex_);
    keyboard_ = ends[1];
    refresh_ = [post = loop.poster(), take_picture] { post(take_picture); };
    file_ = lesson.model_file;
    sayings_.clear();
  }
  commissioning::teach(lesson, hardware, loop, gantry, ends[0], hear);
}

}  // namespace dashboard
