#include <catch2/catch.hpp>

#include "tests/end_to_end/lab.hpp"

TEST_CASE("the suites in the README and the pages on suites and touch screens pass") {
  const Lab lab;
  for (const auto* page : {"README.md", "docs/suites.md", "docs/touch-screens.md"}) {
    const auto text = support::file_text(support::source_path(page));
    const std::string opening = "```yaml\n";
    REQUIRE(text.find(opening) != std::string::npos);
    for (size_t at = 0; (at = text.find(opening, at)) != std::string::npos;) {
      at += opening.size();
      const auto suite = text.substr(at, text.find("```", at) - at);
      CAPTURE(page, suite);
      CHECK(lab.run({lab.write("example.yaml", suite)}).status == 0);
    }
  }
}
