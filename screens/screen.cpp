#include "screens/screen.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace screens {

std::string Element::text() const {
  std::vector<std::string> parts(lines.size());
  std::ranges::transform(lines, parts.begin(), &vision::TextLine::text);
  return common::join(parts, " ");
}

bool descends_from(const Screen& screen, int place, int ancestor) {
  while (place > ancestor) place = screen.elements[place].parent;
  return place == ancestor;
}

}  // namespace screens
