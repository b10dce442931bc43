// How well drawn screens are parsed, as screenshots and through a camera.
// usage: parsing_benchmark [SCREENS [FIRST_SEED]]

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "screens/grouping.hpp"
#include "screens/parser.hpp"
#include "screens/resolve.hpp"
#include "tests/screens/drawn/pages.hpp"

namespace {

using Outcome = screens::Resolution::Outcome;
using Kind = drawn::Widget::Kind;

struct Tallies {
  std::map<std::string, std::pair<int, int>> counts;  // Those that held, and all.

  void add(const std::string& claim, bool held) {
    counts[claim].first += held ? 1 : 0;
    ++counts[claim].second;
  }
};

void judge_widget(const screens::Screen& screen, const drawn::Widget& widget, const cv::Rect& box, Tallies& tallies) {
  const auto at_box = [&](const cv::Rect& found) { return box.contains(screens::centre_of(found)); };
  if (widget.kind == Kind::icon || widget.kind == Kind::field) {
    const auto kind = widget.kind == Kind::icon ? screens::Class::icon : screens::Class::field;
    tallies.add("icon or field classified", std::ranges::any_of(screen.elements, [&](const auto& element) {
                  return element.kind == kind && at_box(element.box);
                }));
    return;
  }
  const auto resolution = resolve(screen, {.text = widget.text});
  const bool found = resolution.outcome == Outcome::found && at_box(resolution.places[0].box);
  if (widget.disabled) {
    tallies.add("greyed button told", found && resolution.places[0].disabled);
    return;
  }
  tallies.add("text found", found);
  tallies.add("text called absent", resolution.outcome == Outcome::absent);
  tallies.add("text found in a wrong place", resolution.outcome == Outcome::found && !found);
  if (!found || widget.kind != Kind::button) return;
  const auto& place = resolution.places[0];
  tallies.add("button outlined, and enabled", screens::overlap_of(place.box, box) > 0.7 && !place.disabled);
}

}  // namespace

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::stoi(argv[1]) : 90;
  const int first_seed = argc > 2 ? std::stoi(argv[2]) : 1000;
  screens::ScreenParser parser;
  for (const bool camera : {false, true}) {
    Tallies tallies;
    std::clock_t spent = 0;
    for (int seed = first_seed; seed < first_seed + count; ++seed) {
      cv::RNG random(seed * 104'729);
      const bool pad = seed % 3 == 0;
      auto page = pad ? drawn::random_pin_pad(random) : drawn::random_page(random);
      page.widgets[2].disabled = !pad && page.widgets[2].kind == Kind::button;
      if (seed % 3 == 1) page = drawn::with_tip_dialog(page);
      const double scale = random.uniform(0.7, 1.3);
      const auto picture = camera ? drawn::photographed(drawn::draw(page, scale), random) : drawn::draw(page, scale);
      spent -= std::clock();
      const auto screen = parser.parse(picture);
      spent += std::clock();
      if (pad) tallies.add("all ten keys found", digit_keys(screen).has_value());
      tallies.add("popup or none told",
                  resolve(screen, {.kind = screens::Class::popup}).places.empty() == page.popup.empty());
      for (const auto& widget : page.popup.empty() ? page.widgets : page.on_popup) {
        judge_widget(screen, widget, drawn::scaled(widget.box, scale), tallies);
      }
    }
    fmt::print("{}: {:.0f} CPU ms a screen\n", camera ? "camera" : "screenshots",
               1000. * spent / CLOCKS_PER_SEC / count);
    for (const auto& [claim, tally] : tallies.counts)
      fmt::print("  {:<30}{:5} of {}\n", claim, tally.first, tally.second);
  }
}
