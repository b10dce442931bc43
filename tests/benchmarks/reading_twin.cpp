// usage: reading_twin_benchmark [SCREENS [FIRST_SEED]]
// Judges verdicts on the twin's screens, from a nearly ideal camera to a barely usable one, on one frame each.
#include <fmt/format.h>

#include <array>
#include <ctime>
#include <random>
#include <string>

#include "tests/benchmarks/reading_verdicts.hpp"
#include "twin/screen_samples.hpp"
#include "vision/screen_reader.hpp"

namespace {

struct Wording {
  std::string language;
  std::string amount;
  std::string remove_card;
  std::array<std::string, 4> outcomes;
  std::array<std::string, 7> prompts;
};

const std::array<Wording, 3> wordings{{
    {"eng",
     "Amount",
     "Remove card",
     {"Approved", "Not approved", "PIN failed", "Card blocked"},
     {"Terminal ready", "Insert card", "Please wait", "Enter PIN", "Authorizing", "Cancelled", "Timed out"}},
    {"fin",
     "Summa",
     "Poista kortti",
     {"Hyväksytty", "Ei hyväksytty", "Väärä PIN", "Kortti lukittu"},
     {"Pääte valmis", "Syötä kortti", "Odota hetki", "Anna PIN", "Varmennetaan", "Keskeytetty", "Aika loppui"}},
    {"swe",
     "Belopp",
     "Ta ut kortet",
     {"Godkänt", "Ej godkänt", "Fel PIN", "Kortet är spärrat"},
     {"Terminalen är klar", "Sätt i kortet", "Var god vänta", "Ange PIN", "Kontrollerar", "Avbrutet",
      "Tiden har gått ut"}},
}};

/// Half are amounts, and a quarter outcomes.
twin::Screen any_screen(const Wording& wording, std::mt19937& random) {
  constexpr std::array<unsigned, 4> limits{10, 100, 1000, 100'000};
  constexpr std::array<const char*, 6> currencies{"€", "€", "€", "$", "£", "kr"};
  const auto any_of = [&](const auto& choices) { return choices[random() % choices.size()]; };
  const auto kind = random() % 4;
  if (kind == 0) return {any_of(wording.prompts)};
  if (kind == 1) return {any_of(wording.outcomes), wording.remove_card};
  const auto limit = any_of(limits);
  const auto cents = random() % (100 * limit);
  return {wording.amount, fmt::format("{},{:02} {}", cents / 100, cents % 100, any_of(currencies))};
}

}  // namespace

int main(int argc, char** argv) {
  const int screens = argc > 1 ? std::stoi(argv[1]) : 10'000;
  const int first_seed = argc > 2 ? std::stoi(argv[2]) : 0;
  vision::ScreenReader reader;
  benchmarks::Verdicts verdicts;
  int failed_screens = 0;
  int digit_lines = 0;
  int seconded = 0;
  std::array<std::clock_t, 2> ticks{};  // For a new screen, and for the next frame of it.
  for (int seed = first_seed; seed < first_seed + screens; ++seed) {
    std::mt19937 random(seed);
    const auto& wording = wordings[seed / 3 % 3];
    const auto shown = any_screen(wording, random);
    const double degradation = random() % 1001 / 1000.;
    const auto sample = twin::sample_screen(static_cast<twin::DisplayKind>(seed % 3), shown, seed, degradation);
    const vision::DisplaySetup setup{sample.corners, sample.text_region, wording.language};
    vision::Reading reading;
    for (auto& spent : ticks) {
      const auto start = std::clock();
      reading = reader.read_display(sample.image, setup);
      spent += std::clock() - start;
    }
    digit_lines += shown[0] == wording.amount ? 1 : 0;
    for (const auto& line : reading.lines) seconded += line.second_reading ? 1 : 0;
    if (const auto wrong = verdicts.add(reading, shown); !wrong.empty()) {
      ++failed_screens;
      fmt::print("seed {}, display {}, degradation {:.2f}:{}\n", seed, seed % 3, degradation, wrong);
    }
  }
  const auto ms = [&](std::clock_t spent) { return 1000. * spent / CLOCKS_PER_SEC / screens; };
  fmt::print("{}\n{} of {} screens were not confirmed; the second reader answered on {} of {} amounts\n",
             verdicts.summary(), failed_screens, screens, seconded, digit_lines);
  fmt::print("{:.1f} ms of CPU for a new screen, {:.1f} ms for the same frame again\n", ms(ticks[0]), ms(ticks[1]));
  return verdicts.false_passes == 0 ? 0 : 1;
}
