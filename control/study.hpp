#pragma once

#include "control/fault_model.hpp"

namespace control {

/// Controllers under a fault model: all that it takes to turn a point into scores.
struct Study {
  std::vector<Controller> controllers;
  std::string model_name;
  std::shared_ptr<const FaultModel> model;

  template <class Kind>
  bool has() const {
    return std::any_of(controllers.begin(), controllers.end(),
                       [](const Controller& each) { return std::holds_alternative<Kind>(each.system); });
  }
  std::optional<size_t> find_result(std::string_view name) const;
};

/// A study as it is written.
struct StudySource {
  std::vector<Node::Entry> controllers;
  Node model;
  Node at;
};

/// Throws Mistake.
Study read_study(const StudySource& source);

/// Whether a result has the shape that its batch asks for.
bool answers(const Study& study, const Batch& batch, const BatchResult& result);

/// The text of a Batch. A worker reads it with the same checks as a suite, so it need not trust the sender.
std::string describe(const StudySource& source);
/// Throws SimulationError.
StudySource source_of(const std::string& description);

}  // namespace control
