#include "dashboard/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <span>

#include "dashboard/http.hpp"

namespace dashboard {
namespace {

constexpr size_t longest_typing = 100;
constexpr size_t most_offers_in_a_row = 24;  // A screen that never rests would offer without end.

}  // namespace

size_t Recording::after_last_input() const {
  size_t after = lines_.size();
  while (after > 0 && lines_[after - 1].screen != 0) --after;
  return after;
}

bool Recording::continues_typing(const WrittenStep& step) const {
  const size_t after = after_last_input();
  if (step.name != "type" || after == 0) return false;
  const auto& last = lines_[after - 1];
  return last.chosen && last.step.name == "type" && last.step.value.text.size() < longest_typing &&
         std::ranges::none_of(std::span(lines_).subspan(after), &Line::chosen);
}

void Recording::add_input(WrittenStep step, const std::string& pin) {
  if (continues_typing(step)) {
    lines_.resize(after_last_input());
    lines_.back().step.value.text += step.value.text;
  } else {
    const bool finds_its_target = step.name == "click" || step.name == "drag";
    if (!finds_its_target) check_last_screen();
    lines_.push_back({.id = ++ids_, .step = std::move(step), .chosen = true});
  }
  auto& last = lines_.back().step;
  if (last.name != "type" || pin.empty() || !last.value.text.ends_with(pin) || !card_presented()) return;
  last.value.text.resize(last.value.text.size() - pin.size());
  if (last.value.text.empty()) lines_.pop_back();
  lines_.push_back({.id = ++ids_, .step = {"enter_pin"}, .chosen = true});
}

void Recording::check_last_screen() {
  const auto on_screen = [&](const Line& line) { return line.screen == screens_; };
  const auto offers = std::span(lines_).subspan(after_last_input());
  if (std::ranges::any_of(offers, [&](const Line& line) { return on_screen(line) && line.decided; })) return;
  const auto* last = offers.size() < lines_.size() ? &lines_[after_last_input() - 1].step : nullptr;
  const auto typed = last != nullptr && last->name == "type" ? last->value.text : "";
  // Best is the screen's echo of what was typed, since that proves each key. Else the first thing that appeared.
  const auto worth = [&](const Line& line) {
    if (!on_screen(line) || (line.step.name != "see" && line.step.name != "wait_appears")) return 0;
    const auto* text = line.step.value.find("text");
    auto digits = text != nullptr ? text->text : "";
    std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
    return !typed.empty() && digits.ends_with(typed) ? 2 : 1;
  };
  const auto best = std::ranges::max_element(offers, {}, worth);
  if (best != offers.end() && worth(*best) > 0) best->chosen = true;
}

bool Recording::card_presented() const {
  const auto last =
      std::find_if(lines_.rbegin(), lines_.rend(), [](auto& line) { return line.step.name.ends_with("_card"); });
  return last != lines_.rend() && last->step.name != "remove_card";
}

void Recording::offer(std::vector<WrittenStep> checks) {
  if (checks.empty()) return;
  ++screens_;
  for (auto& check : checks) lines_.push_back({++ids_, std::move(check), screens_});
  const auto first = static_cast<std::ptrdiff_t>(after_last_input());
  while (std::count_if(lines_.begin() + first, lines_.end(), std::not_fn(&Line::chosen)) >
         std::ptrdiff_t{most_offers_in_a_row})
    lines_.erase(std::find_if_not(lines_.begin() + first, lines_.end(), std::mem_fn(&Line::chosen)));
}

void Recording::choose(int64_t id, bool chosen) {
  const auto line = std::ranges::find(lines_, id, &Line::id);
  if (line == lines_.end()) throw Refusal(http_status::not_found, "that step is no longer on offer");
  line->chosen = chosen;
  line->decided = true;
}

std::vector<WrittenStep> Recording::steps() const {
  std::vector<WrittenStep> steps;
  for (const auto& line : lines_) {
    if (line.chosen) steps.push_back(line.step);
  }
  return steps;
}

std::string Recording::to_suite(const SuiteHead& head) const {
  using commissioning::to_one_line;
  auto text = fmt::format("suite: {}\nrig: {}\ncases:\n  - name: {}\n    terminals: {}\n    steps:\n",
                          to_one_line(Node::scalar(head.name)), to_one_line(Node::scalar(head.rig)),
                          to_one_line(literal(head.name)), to_one_line(head.terminals));
  for (const auto& step : steps()) text += fmt::format("      - {}\n", step.yaml());
  return text;
}

reports::Json Recording::to_json() const {
  auto lines = reports::Json::array();
  for (const auto& line : lines_) {
    std::vector<std::string> images;
    for (const auto& image : line.step.images) images.push_back(image.name);
    lines.push_back({{"id", line.id},
                     {"text", line.step.yaml()},
                     {"check", line.screen != 0},
                     {"chosen", line.chosen},
                     {"images", images}});
  }
  return lines;
}

std::string Recording::image(const std::string& name) const {
  for (const auto& line : lines_) {
    const auto found = std::ranges::find(line.step.images, name, &screens::ImageFile::name);
    if (found != line.step.images.end()) return found->bytes;
  }
  throw Refusal(http_status::not_found, "there is no such image");
}

}  // namespace dashboard
