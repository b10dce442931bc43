#pragma once

#include "commissioning/teacher.hpp"
#include "dashboard/rig_view.hpp"

namespace dashboard {

/// Lets a page stand in for the keyboard of `orchestrator teach`, and shows it the tool, the keys and the camera.
class Teaching {
 public:
  explicit Teaching(RigView& view) : view_(view) {}

  /// Adds the command `teach`.
  void add_routes(Routes& routes);
  /// Null outside a lesson. Each call also asks for a new picture.
  Json to_json();

  /// Teaches until the loop is interrupted, and throws as commissioning::teach does.
  void give(commissioning::Lesson& lesson, const commissioning::Hardware& hardware, commissioning::EventLoop& loop,
            commissioning::Gantry& gantry);

 private:
  void type(const Json& command);

  RigView& view_;
  std::mutex mutex_;
  int keyboard_ = -1;  // Our end of the teacher's input.
  std::function<void()> refresh_;
  std::string file_;
  std::deque<std::string> sayings_;
};

}  // namespace dashboard
