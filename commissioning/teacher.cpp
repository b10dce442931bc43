#include "commissioning/teacher.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <sstream>

#include "commissioning/camera.hpp"
#include "commissioning/key_grid.hpp"
#include "commissioning/keyboard.hpp"
#include "commissioning/outline.hpp"
#include "commissioning/touch_calibration.hpp"
#include "common/text.hpp"
#include "media/codecs.hpp"

namespace commissioning {
namespace {

constexpr double longest_low_step_mm = 1;  // Below the safe height, one slip of the hand must not break anything.

constexpr const char* teaching_help =
    R"(  arrows or h j k l   move in X and Y          m   mark a key here, fully pressed
  PgUp PgDn or u d    move in Z                f   fill in the keypad from three marked keys
  1 2 3 4             0.1, 1, 10, 50 mm steps  x   forget a key
  t                   rise to the safe height  p   place the whole terminal by a key here
  g                   go over a key, or X Y    v   view the display from here
  s                   show the keys            i   type the idle screen's text
  c                   calibrate a touch screen: mark a text or a corner on it here, fully pressed
  w                   write the model          q   quit                     ?   this help)";

class Teacher {
 public:
  Teacher(Lesson& lesson, const Hardware& hardware, EventLoop& loop, Gantry& gantry, int input, Listener say)
      : lesson_(lesson),
        draft_(lesson.draft),
        limits_(lesson.rig.gantry),
        hardware_(hardware),
        loop_(loop),
        gantry_(gantry),
        keyboard_(input, loop),
        say_(std::move(say)) {}

  bool run() {
    say(teaching_help);
    show_position();
    for (bool warned = false;;) {
      const auto key = keyboard_.key();
      if (!key) return !unwritten_;
      if (*key == 'q' && (!unwritten_ || warned)) return true;
      if (std::isspace(static_cast<unsigned char>(*key)) != 0) continue;
      warned = *key == 'q';
      try {
        obey(*key);
      } catch (const planning::UnsafePath& unsafe) {
        say(std::string("Refused: that move ") + unsafe.what() + ".");
      } catch (const CameraFault& fault) {
        say(std::string("The camera failed: ") + fault.what());
      } catch (const language::InputError& error) {
        say(error.what());
      }
    }
  }

 private:
  void say(const std::string& text) const { say_(text); }

  void obey(char key) {
    constexpr std::array steps_mm{0.1, 1.0, 10.0, 50.0};
    if (key >= '1' && key <= '4') {
      step_mm_ = steps_mm.at(key - '1');
      return say(fmt::format("Steps of {:g} mm.", step_mm_));
    }
    static const std::map<char, std::function<void(Teacher&)>> commands = {
        {'h',
         [](Teacher& self) {
           self.jog({-1, 0});
         }},
        {'l',
         [](Teacher& self) {
           self.jog({1, 0});
         }},
        {'j',
         [](Teacher& self) {
           self.jog({0, -1});
         }},
        {'k',
         [](Teacher& self) {
           self.jog({0, 1});
         }},
        {'u', &Teacher::jog_up},
        {'d', &Teacher::jog_down},
        {'t', &Teacher::rise},
        {'g', &Teacher::go},
        {'m', &Teacher::mark},
        {'c', &Teacher::calibrate},
        {'f', &Teacher::fill},
        {'x', &Teacher::forget},
        {'p', &Teacher::place},
        {'v', &Teacher::view},
        {'i', &Teacher::type_idle_text},
        {'s', &Teacher::show_keys},
        {'w', &Teacher::write},
        {'q',
         [](Teacher& self) { self.say("There are changes that are not written. Press w to write them, or q again."); }},
        {'?', [](Teacher& self) { self.say(teaching_help); }}};
    if (!commands.contains(key)) return say("That key does nothing; ? shows those that do.");
    commands.at(key)(*this);
  }

  void show_position() {
    const auto at = gantry_.position();
    say(fmt::format("X {:.1f}  Y {:.1f}  Z {:.1f}  step {:g} mm", at.x, at.y, at.z, step_mm_));
    keyboard_.drop_typed_ahead();
  }

  /// In thousandths, so that steps add up exactly.
  double within(common::Range travel, double wanted) const {
    const double rounded = std::round(wanted * 1000) / 1000;
    if (!travel.contains(rounded)) say("That is the end of the travel.");
    return std::clamp(rounded, travel.low, travel.high);
  }

  // Down among the keys the finger may be in one, so even a short step is a hop. A long one stays up.
  void jog(common::Vec2 direction) {
    const auto from = gantry_.position();
    const common::Vec2 to{within(limits_.travel.x, from.x + direction.x * step_mm_),
                          within(limits_.travel.y, from.y + direction.y * step_mm_)};
    if (from.z >= limits_.safe_height || step_mm_ > longest_low_step_mm) {
      gantry_.cross_to(to);
    } else if (to != from.xy()) {
      const double hop = std::min(from.z + draft_.key_travel() + limits_.clearance, limits_.safe_height);
      gantry_.follow({{{from.x, from.y, hop}}, {{to.x, to.y, hop}}, {{to.x, to.y, from.z}}});
    }
    show_position();
  }

  void move_to_height(double z) {
    const auto from = gantry_.position();
    gantry_.follow({{{from.x, from.y, within(limits_.travel_z, z)}}});
    show_position();
  }

  void jog_up() { move_to_height(gantry_.position().z + step_mm_); }

  void rise() {
    if (gantry_.position().z < limits_.safe_height) move_to_height(limits_.safe_height);
  }

  void jog_down() {
    const double z = gantry_.position().z;
    move_to_height(std::max(z - step_mm_, std::min(limits_.safe_height, z - longest_low_step_mm)));
  }

  const DraftKey& known_key(const std::string& name) const {
    if (const auto* key = draft_.find(name)) return *key;
    std::vector<std::string> names(draft_.keys().size());
    std::ranges::transform(draft_.keys(), names.begin(), &DraftKey::name);
    throw language::InputError(fmt::format("There is no key '{}'; {}", name, common::suggest(name, names)));
  }

  void go() {
    const auto answer = keyboard_.line("Go to which key, or X Y, or 'view'? ");
    if (answer.empty()) return;
    common::Vec2 point;
    if (std::istringstream words(answer); words >> point.x >> point.y && words.eof()) {
      gantry_.cross_to(point);
    } else if (answer == "view" && draft_.viewpoint()) {
      gantry_.cross_to(*draft_.viewpoint());
    } else if (is_on_screen(answer)) {
      const auto place = draft_.touch()->point(calibration_.place_of(answer));
      gantry_.cross_to(place.xy());
      say(fmt::format("Over '{}' on the screen, which is fully pressed at Z {:.1f}.", answer, place.z));
    } else {
      // It stays up, since the plate may have moved or the guess be wrong.
      const auto& key = known_key(answer);
      gantry_.cross_to(key.at.xy());
      say(fmt::format("Over '{}', which is {} Z {:.1f}.", key.name,
                      key.guessed ? "guessed to be fully pressed at" : "fully pressed at", key.at.z));
    }
    show_position();
  }

  bool is_on_screen(const std::string& name) const { return draft_.touch() && draft_.find(name) == nullptr; }

  void refuse_if_too_high() const {
    if (gantry_.position().z + draft_.key_travel() + limits_.clearance <= limits_.safe_height) return;
    throw language::InputError(
        "Not marked: a key here would reach up to the safe height. Go down until it is fully pressed.");
  }

  void calibrate() {
    constexpr double largest_miss_mm = 1;
    const auto name = keyboard_.line("Touching which text, or corner such as 'top left'? ");
    if (name.empty()) return;
    refuse_if_too_high();
    calibration_.mark(name, gantry_.position());
    say(fmt::format("Marked '{}' on the screen.", name));
    rise();
    const auto fit = calibration_.fit();
    doubt_about_screen_ = !fit ? "The touch screen needs three marks that lie well apart and not in line." : "";
    if (fit && (fit->screen.flaw() || fit->worst_miss_mm > largest_miss_mm)) {
      doubt_about_screen_ =
          fmt::format("The marks fit no display: {}. Mark again whichever is wrong.",
                      fit->screen.flaw().value_or(fmt::format("one is {:.1f} mm off", fit->worst_miss_mm)));
    }
    if (!doubt_about_screen_.empty()) return say(doubt_about_screen_);
    draft_.set_touch(fit->screen, calibration_.usual_keys());
    unwritten_ = true;
    const auto& screen = fit->screen;
    say(fmt::format("The touch screen measures {:.1f} x {:.1f} mm. {}", (screen.top_right - screen.top_left).length(),
                    (screen.bottom_left - screen.top_left).length(),
                    calibration_.marks() == 3 ? "Check it: g goes over any text on it, and a fourth mark is compared."
                                              : fmt::format("No mark is over {:.1f} mm off.", fit->worst_miss_mm)));
  }

  void mark() {
    const auto name = keyboard_.line("Mark which key? ");
    if (name.empty()) return;
    refuse_if_too_high();
    draft_.mark(name, gantry_.position());
    unwritten_ = true;
    say(fmt::format("Marked '{}'.", draft_.find(name)->name));
    rise();
  }

  void fill() {
    if (!draft_.fill_grid()) {
      return say(
          "First mark three keys of the keypad that are not in line, such as 1, 3 and red, each under its right name.");
    }
    unwritten_ = true;
    show_keys();
    if (const auto doubt = doubt_about_keys()) return say(*doubt);
    say("Check one key of each row with g. Marking it again corrects its whole row and column.");
  }

  // One key marked before it was fully pressed tilts the whole grid, which would drive the finger into the others.
  std::optional<std::string> doubt_about_keys() const {
    constexpr double steepest_row_mm = 3;
    const auto& keys = draft_.keys();
    for (const auto& key : keys) {
      if (!key.guessed) continue;
      const auto far_above = [&](const DraftKey& other) {
        return in_same_row(key.name, other.name) && other.at.z > key.at.z + steepest_row_mm;
      };
      const bool reachable = limits_.travel.contains(key.at.xy()) && limits_.travel_z.contains(key.at.z);
      if (reachable && std::ranges::none_of(keys, far_above)) continue;
      return fmt::format("The guess for '{}' is {}. Mark it, or mark again whichever key is wrong.", key.name,
                         reachable ? "far deeper than its row" : "beyond the travel");
    }
    return std::nullopt;
  }

  void forget() {
    const auto name = keyboard_.line("Forget which key? ");
    if (name.empty()) return;
    say(fmt::format("Forgot '{}'.", known_key(name).name));
    unwritten_ = draft_.forget(name);
  }

  void place() {
    const auto name = keyboard_.line("Which key is the tool over? ");
    if (name.empty()) return;
    const auto known = is_on_screen(name) ? draft_.touch()->point(calibration_.place_of(name)) : known_key(name).at;
    draft_.move_by(gantry_.position().xy() - known.xy());
    show_place();
  }

  void show_place() const {
    say(fmt::format("In the rig file, give {} 'at: {}'.",
                    lesson_.terminal.empty() ? "the terminal" : "'" + lesson_.terminal + "'",
                    to_node(draft_.origin()).to_string()));
  }

  void show_keys() {
    for (const auto& key : draft_.keys()) {
      say(fmt::format("  {:<8} X {:6.1f}  Y {:6.1f}  Z {:5.1f}{}", key.name, key.at.x, key.at.y, key.at.z,
                      key.guessed ? "  guessed" : ""));
    }
    if (draft_.keys().empty()) say("No key is marked yet.");
  }

  void view() {
    if (!hardware_.carriage_camera)
      return say("The rig has no camera on the carriage. 'orchestrator doctor' finds the corners for a fixed one.");
    rise();
    const cv::Mat frame = Camera(loop_, *hardware_.carriage_camera, lesson_.rig.camera).look();
    const auto found = find_display(frame, reader_, draft_.language());
    const auto picture = save_picture(frame, found);
    if (!found) {
      return say(fmt::format(
          "No display with text lies wholly in the picture and over its middle. See {}, move, and press v again.",
          picture));
    }
    draft_.set_view(gantry_.position().xy(), found->corners);
    calibration_.set_view(frame, {found->corners, std::nullopt, draft_.language()});
    unwritten_ = true;
    say(fmt::format("This is now the viewpoint. The display, outlined in {}, shows {}.", picture,
                    quoted_lines(found->reading)));
    // A line with digits is likely to be a clock or an amount.
    const auto& lines = found->reading.lines;
    const auto steady = std::ranges::find_if(
        lines, [](auto& line) { return line.text.find_first_of("0123456789") == std::string::npos; });
    if (steady == lines.end() || idle_text_settled_) return;
    draft_.set_idle_text(steady->text);
    say(fmt::format("\"{}\" is taken as the idle screen. If the terminal is not idle, press v again when it is, or i.",
                    steady->text));
  }

  std::string save_picture(const cv::Mat& frame, const std::optional<FoundDisplay>& found) const {
    cv::Mat picture = frame.clone();
    if (found) {
      const auto outline = in_pixels(found->corners, frame.size());
      cv::polylines(picture, std::vector<cv::Point>(outline.begin(), outline.end()), true, {0, 0, 255}, 2);
    }
    auto file = std::filesystem::path(lesson_.model_file).replace_extension(".view.jpg");
    write_file(file, media::encode_image(".jpg", picture));
    return file;
  }

  void type_idle_text() {
    const auto text = keyboard_.line("Text on the idle screen: ");
    if (text.empty()) return;
    draft_.set_idle_text(text);
    idle_text_settled_ = unwritten_ = true;
  }

  void write() {
    if (!doubt_about_screen_.empty()) return say("Not written. " + doubt_about_screen_);
    if (draft_.keys().empty() && !draft_.touch()) return say("Mark some keys first, or calibrate a touch screen.");
    if (const auto doubt = doubt_about_keys()) return say("Not written. " + *doubt);
    const auto& file = lesson_.model_file;
    if (exists(file) && !written_) {
      auto backup = file.string() + ".old";
      for (int copy = 2; std::filesystem::exists(backup); ++copy) backup = fmt::format("{}.old{}", file.string(), copy);
      write_file(backup, language::read_source(file)->text);
      say(fmt::format("Replacing {}. The old one, with its comments, is kept as {}.", file.string(), backup));
    }
    write_file(file, draft_.to_yaml("Written by 'orchestrator teach'. Check the texts under 'screens' and 'pin'."));
    written_ = true;
    unwritten_ = false;
    say(fmt::format("Wrote {} with {} keys{}.", file.string(), draft_.keys().size(),
                    draft_.touch() ? " and a touch screen" : ""));
    if (!draft_.viewpoint()) say("It has no viewpoint, so only a fixed camera can read its display.");
    if (!draft_.has_idle_text()) say("It has no idle screen, so a run cannot tell whether it has recovered.");
    show_place();
  }

  Lesson& lesson_;
  ModelDraft& draft_;
  const language::Gantry& limits_;
  const Hardware& hardware_;
  EventLoop& loop_;
  Gantry& gantry_;
  Keyboard keyboard_;
  Listener say_;
  vision::ScreenReader reader_;
  TouchCalibration calibration_;
  std::string doubt_about_screen_;
  double step_mm_ = 10;
  bool idle_text_settled_ = draft_.has_idle_text();
  bool unwritten_ = false;
  bool written_ = false;
};

}  // namespace

bool teach(Lesson& lesson, const Hardware& hardware, EventLoop& loop, Gantry& gantry, int input,
           const Listener& listener) {
  const auto say = [&](const std::string& text) {
    fmt::print("{}\n", common::printable(text));
    std::fflush(stdout);
    if (listener) listener(text);
  };
  say(fmt::format("{} {}{}.", exists(lesson.model_file) ? "Correcting" : "Teaching", lesson.model_file.string(),
                  lesson.rig.simulated ? " on a simulated rig" : ""));
  say(gantry.connect().firmware + " is ready.");
  return Teacher(lesson, hardware, loop, gantry, input, say).run();
}

}  // namespace commissioning
