#include "twin/faults.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/yaml_reader.hpp"

namespace twin {
namespace {

const std::vector<std::string>& fault_names() {
  static const std::vector<std::string> names{"gantry-reset",  "gantry-unplug",  "limit",          "feeder-unplug",
                                              "feeder-jam",    "camera-freeze",  "terminal-crash", "missed-press",
                                              "device-unplug", "button-disabled"};
  return names;
}

size_t index_of(const std::string& name, const std::vector<std::string>& known, const char* what) {
  const auto found = std::ranges::find(known, name);
  if (found != known.end()) return found - known.begin();
  throw language::Mistake({}, fmt::format("there is no {} '{}'", what, name), common::suggest(name, known));
}

Fault parse_fault(const std::string& typed, const std::vector<std::string>& terminals,
                  const std::vector<std::string>& devices) {
  const size_t at = typed.find('@');
  const std::string subject = typed.substr(0, at);
  const size_t colon = subject.find(':');
  const std::string name = subject.substr(0, colon);
  if (name == "chaos") throw language::Mistake({}, "chaos draws its own times and terminals", "write just 'chaos'");

  Fault fault{.kind = static_cast<FaultKind>(index_of(name, fault_names(), "fault"))};
  if (colon != std::string::npos) {
    if (fault.kind < FaultKind::feeder_jam) {
      throw language::Mistake({}, name + " strikes the whole rig", "leave out the terminal");
    }
    const bool of_device = fault.kind == FaultKind::device_unplug;
    fault.terminal =
        index_of(subject.substr(colon + 1), of_device ? devices : terminals, of_device ? "device" : "terminal");
  }
  if (at == std::string::npos) throw language::Mistake({}, "it needs a time", fmt::format("write {}@90s", subject));
  fault.time = language::as_duration(language::Node::scalar(typed.substr(at + 1)));
  return fault;
}

}  // namespace

FaultPlan::FaultPlan(const std::vector<std::string>& typed, const std::vector<std::string>& terminals, uint64_t seed,
                     const std::vector<std::string>& devices)
    : terminal_count_(terminals.size()), random_(seed, "chaos") {
  for (const std::string& text : typed) {
    try {
      if (text != "chaos") planned_.push_back(parse_fault(text, terminals, devices));
    } catch (const language::Mistake& mistake) {
      throw language::InputError(
          common::printable(fmt::format("--fault {}: {}; {}", text, mistake.what(), mistake.advice)));
    }
  }
  std::ranges::stable_sort(planned_, {}, &Fault::time);
  if (std::ranges::count(typed, "chaos") > 0) draw_chaos(random_.between(2, 60));
}

void FaultPlan::draw_chaos(common::Seconds time) {
  constexpr auto kinds_of_the_rig = static_cast<size_t>(FaultKind::device_unplug);
  chaos_ = {.kind = static_cast<FaultKind>(random_.below(kinds_of_the_rig)), .time = time};
  if (chaos_.kind >= FaultKind::feeder_jam && terminal_count_ > 0) chaos_.terminal = random_.below(terminal_count_);
}

common::Seconds FaultPlan::next_time() const {
  return planned_.empty() ? chaos_.time : std::min(chaos_.time, planned_.front().time);
}

Fault FaultPlan::take_next() {
  if (!planned_.empty() && planned_.front().time <= chaos_.time) {
    const Fault fault = planned_.front();
    planned_.pop_front();
    return fault;
  }
  const Fault fault = chaos_;
  draw_chaos(fault.time + random_.between(1, 179));  // Now and then one strikes during the recovery from another.
  return fault;
}

}  // namespace twin
