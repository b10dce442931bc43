#include "screens/layout.hpp"

#include <algorithm>

#include "screens/grouping.hpp"

namespace screens {
namespace {

std::vector<cv::Rect> boxes_of(const std::vector<Plate>& plates) {
  std::vector<cv::Rect> boxes(plates.size());
  std::ranges::transform(plates, boxes.begin(), &Plate::box);
  return boxes;
}

/// Whether it is the inside of a large letter, or ground that text cuts off from the rest.
bool made_by_text(const Plate& plate, const vision::Band& band) {
  const auto text = box_of(band);
  return plate.face.height < 1.15 * band.cap_px() && share_within(plate.face, grown(text, text.height / 3)) > 0.7;
}

/// An empty plate means something only if it could be a field. Any other is part of an icon, or a gap.
void drop_meaningless(std::vector<Plate>& plates, const std::vector<cv::Rect>& marks,
                      const std::vector<vision::Band>& bands, cv::Size picture) {
  const double cap_px = std::max(8.F, vision::typical(bands, &vision::Band::cap_px));
  std::erase_if(plates, [&](const Plate& plate) {
    const auto& face = plate.face;
    if (std::ranges::any_of(bands, [&](const auto& band) { return made_by_text(plate, band); })) return true;
    const bool occupied = std::ranges::any_of(marks, [&](const cv::Rect& mark) {
      return (mark & face) == mark && std::max(mark.width, mark.height) > 5 && mark.area() < 0.8 * face.area();
    });
    const bool field_shaped = face.width > 2.5 * face.height && face.height > 1.4 * cap_px &&
                              face.height < 6 * cap_px && plate.squareness > 0.9 && face.width < picture.width - 4;
    return !occupied && !field_shaped;
  });
}

/// Whether it is the edge of a plate, or a rule, and not something drawn.
bool is_outline(const cv::Rect& mark, const std::vector<Plate>& plates, cv::Size picture) {
  const auto [thin, long_side] = std::minmax(mark.width, mark.height);
  if (mark.height > 0.4 * picture.height || (thin < 8 && long_side > 12 * thin && long_side > 60)) return true;
  return std::ranges::any_of(plates, [&](const Plate& plate) {
    const bool spans = mark.width >= plate.face.width - 1 || mark.height >= plate.face.height - 1;
    const bool runs_along =
        share_within(mark, grown(plate.box, 3)) > 0.9 && (spans || share_within(mark, plate.face) < 0.6);
    return runs_along || share_within(plate.face, grown(mark, 2)) > 0.9;
  });
}

/// In close-set text, a tail can touch the line below and make one mark of two words.
std::vector<cv::Rect> parted_between_lines(const std::vector<cv::Rect>& marks, const std::vector<vision::Band>& bands) {
  std::vector<cv::Rect> parted;
  for (const auto& mark : marks) {
    std::vector<cv::Rect> parts;
    for (const auto& band : bands) {
      const auto part = mark & box_of(band);
      const bool new_row = std::ranges::none_of(parts, [&](const cv::Rect& other) { return share_a_row(other, part); });
      if (new_row && part.width > 0.7 * mark.width && part.height > 0.6 * band.cap_px()) parts.push_back(part);
    }
    if (parts.size() < 2) parts = {mark};
    parted.insert(parted.end(), parts.begin(), parts.end());
  }
  return parted;
}

/// Lifts what lies on plates that are only a frame or a shadow.
void prune(Surface& surface) {
  for (auto& child : surface.surfaces) {
    prune(child);
    if (!child.labels.empty() || child.surfaces.size() != 1) continue;
    auto inner = child.surfaces[0];
    if (inner.plate.box.area() > 0.55 * child.plate.box.area()) child = std::move(inner);
  }
}

}  // namespace

Surface lay_out(vision::TextReader& reader, const cv::Mat& picture, const std::string& language) {
  constexpr double finder_pixels = 250'000;
  const cv::Rect whole({}, picture.size());
  const auto bands = reader.find(picture, std::min<double>(finder_pixels, 1.5 * picture.total()));
  auto segments = segment(picture);
  auto& plates = segments.plates;
  auto& marks = segments.marks;
  drop_meaningless(plates, marks, bands, picture.size());
  std::erase_if(marks, [&](const cv::Rect& mark) { return is_outline(mark, plates, picture.size()); });

  marks = parted_between_lines(marks, bands);

  const auto boxes = boxes_of(plates);
  const auto plate_parents = parents_among(boxes, boxes);
  const auto mark_parents = parents_among(boxes, marks);
  std::vector<std::vector<cv::Rect>> marks_on(plates.size() + 1);  // The screen's own come first.
  for (size_t i = 0; i < marks.size(); ++i) marks_on[mark_parents[i] + 1].push_back(marks[i]);
  // Text that is faint, or touches an outline, has no marks of its own, so its band stands in for them.
  for (const auto& band : bands) {
    const auto box = box_of(band) & whole;
    int inked = 0;
    for (const auto& mark : marks) inked += mark.height < 2.5 * box.height ? (mark & box).width : 0;
    const bool spans_plates = std::ranges::any_of(
        boxes, [&](const cv::Rect& plate) { return share_within(box, plate) > 0.1 && share_within(box, plate) < 0.7; });
    if (inked < 0.5 * box.width && !spans_plates) marks_on[parents_among(boxes, {box})[0] + 1].push_back(box);
  }

  const auto build = [&](const auto& self, int place) -> Surface {
    Surface surface{place < 0 ? Plate{whole, whole} : plates[place]};
    surface.labels = read_surface(reader, picture, surface.plate.face, marks_on[place + 1], bands, language);
    for (int i = 0; i < std::ssize(plates); ++i) {
      if (plate_parents[i] == place) surface.surfaces.push_back(self(self, i));
    }
    return surface;
  };
  auto screen = build(build, -1);
  prune(screen);
  return screen;
}

}  // namespace screens
