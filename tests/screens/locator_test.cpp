#include <catch2/catch.hpp>
#include <opencv2/imgproc.hpp>

#include "screens/changes.hpp"
#include "screens/grouping.hpp"
#include "screens/naming.hpp"
#include "screens/parser.hpp"
#include "screens/picture.hpp"
#include "screens/resolve.hpp"
#include "screens/tree.hpp"
#include "tests/screens/drawn/pages.hpp"
#include "tests/support/files.hpp"

namespace {

using screens::Class;
using screens::Locator;
using screens::Side;
using Outcome = screens::Resolution::Outcome;
using Drawn = drawn::Widget::Kind;

screens::Screen parsed(const cv::Mat& picture) {
  static screens::ScreenParser parser;
  return parser.parse(picture);
}

screens::Screen parsed(const drawn::Page& page) {
  return parsed(drawn::draw(page));
}

drawn::Page order_page() {
  return {.widgets = {{Drawn::text, {40, 10, 400, 60}, "Pay for your order"},
                      {Drawn::icon, {420, 75, 50, 50}, "⚙"},
                      {Drawn::text, {20, 140, 160, 54}, "Coffee"},
                      {Drawn::button, {260, 140, 160, 54}, "Remove"},
                      {Drawn::text, {20, 220, 160, 54}, "Cake"},
                      {Drawn::button, {260, 220, 160, 54}, "Remove"},
                      {Drawn::text, {20, 300, 160, 54}, "Total"},
                      {Drawn::text, {260, 300, 160, 54}, "12,50"},
                      {Drawn::field, {30, 400, 420, 54}, "note"},
                      {Drawn::button, {30, 540, 190, 64}, "Refund", true},
                      {Drawn::button, {260, 540, 190, 64}, "Pay"}}};
}

bool finds(const screens::Screen& screen, const Locator& locator, const cv::Rect& box) {
  const auto resolution = resolve(screen, locator);
  UNSCOPED_INFO(describe(locator) << ": " << resolution.evidence << '\n' << tree_text(screen));
  return resolution.outcome == Outcome::found && box.contains(screens::centre_of(resolution.places[0].box));
}

Locator related(Locator locator, Side side, const std::string& anchor) {
  locator.relations.push_back({side, {.text = anchor}});
  return locator;
}

std::vector<std::string> summary_of(const std::vector<screens::Change>& changes) {
  constexpr std::array<std::string_view, 3> signs{"+", "-", "~"};
  std::vector<std::string> lines;
  lines.reserve(changes.size());
  for (const auto& change : changes) {
    lines.emplace_back(signs[static_cast<size_t>(change.kind)])
        .append(name_of(change.element.kind))
        .append(" ")
        .append(change.locator ? describe(*change.locator) : change.previous);
  }
  return lines;
}

}  // namespace

TEST_CASE("boxes are grouped through their neighbours, and nested in the smallest container") {
  CHECK(screens::grouped({{0, 0, 10, 10}, {50, 0, 10, 10}, {24, 0, 10, 10}, {12, 0, 10, 10}}, 3) ==
        std::vector<cv::Rect>{{0, 0, 34, 10}, {50, 0, 10, 10}});
  CHECK(screens::parents_among({{0, 0, 99, 99}, {10, 10, 30, 30}},
                               {{15, 15, 5, 5}, {35, 35, 20, 20}, {0, 0, 99, 99}}) == std::vector{1, 0, -1});
}

TEST_CASE("locators resolve by text, class, image and relation") {
  const auto page = order_page();
  const auto screen = parsed(page);
  const auto box = [&](int widget) { return page.widgets[widget].box; };
  const Locator remove{.text = "remove"};

  CHECK(finds(screen, {.text = "Pay"}, box(10)));
  CHECK(finds(screen, {.text = "your order"}, box(0)));
  CHECK(finds(screen, {.kind = Class::field}, box(8)));
  CHECK(finds(screen, related(remove, Side::right_of, "Cake"), box(5)));
  CHECK(finds(screen, related(remove, Side::above, "Cake"), box(3)));
  CHECK(finds(screen, related({.kind = Class::text}, Side::left_of, "12,50"), box(6)));
  CHECK(finds(screen, {.text = "Total 12,50"}, box(6) | box(7)));
  CHECK(resolve(screen, {.text = "Refund"}).places.at(0).disabled);
  CHECK_FALSE(resolve(screen, {.text = "Pay"}).places.at(0).disabled);

  const Locator image{.image = screens::ImageFile{"remove.png", screens::encode_png(screen.picture(box(3)))}};
  CHECK(finds(screen, related(image, Side::right_of, "Coffee"), box(3)));
  for (const auto& twice : {remove, image}) {
    const auto resolution = resolve(screen, twice);
    CHECK(resolution.outcome == Outcome::ambiguous);
    CHECK_THAT(resolution.evidence, Catch::Contains("2 places"));
  }
  for (const auto& missing :
       {Locator{.text = "2,50"}, Locator{.text = "Coffee", .kind = Class::button}, Locator{.kind = Class::popup},
        related(remove, Side::below, "Total"), related(remove, Side::below, "Juice")}) {
    INFO(describe(missing));
    CHECK(resolve(screen, missing).outcome == Outcome::absent);
  }
}

TEST_CASE("below a heading means in its column, but never the nearest of several") {
  const drawn::Page page{.widgets = {{Drawn::text, {20, 40, 200, 54}, "Tea"},
                                     {Drawn::text, {260, 40, 200, 54}, "Juice"},
                                     {Drawn::button, {40, 120, 160, 54}, "Buy"},
                                     {Drawn::button, {280, 120, 160, 54}, "Buy"},
                                     {Drawn::button, {280, 220, 160, 54}, "Done"}}};
  const auto screen = parsed(page);
  CHECK(finds(screen, related({.text = "Buy"}, Side::below, "Tea"), page.widgets[2].box));
  CHECK(finds(screen, related({.text = "Done"}, Side::below, "Tea"), page.widgets[4].box));
  CHECK(resolve(screen, related({.kind = Class::button}, Side::below, "Juice")).outcome == Outcome::ambiguous);
}

TEST_CASE("a blank or blurred screen proves no absence") {
  cv::Mat blurred;
  cv::GaussianBlur(drawn::draw(order_page()), blurred, {}, 5);
  const cv::Mat black(640, 480, CV_8UC3, cv::Scalar());
  for (const auto& picture : {black, blurred}) {
    CHECK(resolve(parsed(picture), {.text = "Declined"}).outcome == Outcome::unreadable);
    CHECK(resolve(parsed(picture), {.kind = Class::popup}).outcome == Outcome::unreadable);
  }
  const screens::ImageFile pay{"pay.png", screens::encode_png(drawn::draw(order_page())(order_page().widgets[10].box))};
  CHECK(resolve_image(black, pay).outcome == Outcome::unreadable);
  CHECK(resolve_image(blurred, pay).outcome == Outcome::unreadable);
  cv::RNG random(3);
  const auto other_page = drawn::photographed(drawn::draw(drawn::random_pin_pad(random)), random);
  CHECK(resolve_image(other_page, pay).outcome == Outcome::absent);
}

TEST_CASE("what is behind a popup is not found") {
  const auto page = drawn::with_tip_dialog(order_page());
  const auto screen = parsed(page);
  CHECK(finds(screen, {.text = "Add a tip?", .kind = Class::popup}, page.popup));
  CHECK(finds(screen, related({.text = "10 %"}, Side::inside, "Add a tip?"), page.on_popup[2].box));
  const auto pay = resolve(screen, {.text = "Pay"});
  CHECK(pay.outcome == Outcome::absent);
  CHECK_THAT(pay.evidence, Catch::Contains("behind a popup"));
}

TEST_CASE("a shuffled pad's keys are found in any theme, or not at all") {
  int found = 0;
  for (int seed = 1; seed <= 8; ++seed) {
    cv::RNG random(seed * 104'729);
    const auto page = drawn::random_pin_pad(random);
    const auto keys = digit_keys(parsed(drawn::photographed(drawn::draw(page), random)));
    if (!keys) continue;
    ++found;
    for (const auto& key : page.widgets) {
      if (key.text.size() == 1) CHECK(screens::overlap_of(keys->at(std::stoi(key.text)), key.box) > 0.7);
    }
  }
  CHECK(found >= 7);
}

TEST_CASE("a tap is named in words that hold in another theme and resolution") {
  auto page = order_page();
  const auto screen = parsed(page);
  page.theme = {.ground = {30, 25, 20}, .ink = {240, 240, 240}, .face = {60, 130, 40}, .font = 1, .outlined = true};
  const auto other = parsed(drawn::draw(page, 1.3));
  const auto [widget, words] =
      GENERATE(table<int, std::string>({{10, "'Pay'"}, {5, "button 'Remove' right of 'Cake'"}, {8, "field"}}));
  const auto box = page.widgets[widget].box;
  const auto named = name_point(screen, {box.x + 0.8 * box.width, box.y + 0.5 * box.height}).value();
  CHECK(describe(named.locator) == words);
  CHECK(named.offset.x == Approx(0.8).margin(0.03));
  CHECK(finds(other, named.locator, drawn::scaled(box, 1.3)));
}

TEST_CASE("a tap on an icon is named by its picture") {
  const auto page = order_page();
  const auto named = name_point(parsed(page), screens::centre_of(page.widgets[1].box)).value();
  REQUIRE(named.locator.image);
  CHECK(finds(parsed(drawn::draw(page, 1.3)), named.locator, drawn::scaled(page.widgets[1].box, 1.3)));
  CHECK_FALSE(name_point(parsed(page), {-5, 20}));
}

TEST_CASE("a popup opens and closes as one change, and what changed under it is told") {
  using Lines = std::vector<std::string>;
  auto page = order_page();
  screens::ScreenTracker tracker;
  CHECK(tracker.advance(parsed(page)).empty());
  CHECK(tracker.advance(parsed(page)).empty());

  auto dialog = drawn::with_tip_dialog(page);
  dialog.dimming = GENERATE(0.4, 1.);
  dialog.popup = {10, 208, 460, 260};
  CHECK(summary_of(tracker.advance(parsed(dialog))) == Lines{"+popup 'Add a tip?'"});
  page.widgets[7].text = "13,75";
  CHECK(summary_of(tracker.advance(parsed(page))) == Lines{"-popup 'Add a tip?'", "~text '13,75'"});

  page.widgets.pop_back();
  page.widgets.push_back({Drawn::text, {20, 470, 200, 54}, "Approved"});
  CHECK(summary_of(tracker.advance(parsed(page))) == Lines{"+text 'Approved'", "-button button 'Pay'"});
}

TEST_CASE("a real dialog is parsed") {
  const auto file = support::test_data("match/frames/to-twitter-3.png");
  if (!file) return;
  const auto screen = parsed(screens::decode_picture(support::file_text(*file)));
  CHECK(finds(screen, {.kind = Class::popup}, {20, 290, 440, 255}));
  CHECK(finds(screen, {.text = "Cancel", .kind = Class::button}, {319, 470, 132, 61}));
  CHECK(finds(screen, related({.kind = Class::button}, Side::left_of, "Discard"), {32, 470, 131, 61}));
}
