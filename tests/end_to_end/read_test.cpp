#include <catch2/catch.hpp>
#include <opencv2/imgproc.hpp>

#include "media/codecs.hpp"
#include "tests/end_to_end/lab.hpp"

namespace {

cv::Mat photo_of(const std::string& text) {
  cv::Mat photo(160, 520, CV_8UC3, cv::Scalar(120, 50, 20));
  cv::putText(photo, text, {60, 95}, cv::FONT_HERSHEY_DUPLEX, 1.4, cv::Scalar::all(250), 2, cv::LINE_AA);
  return photo;
}

}  // namespace

TEST_CASE("read --annotate outlines each line where --json places it, and writes its text below") {
  const support::ScratchFolder folder;
  const auto photo = photo_of("Total 48.25");
  folder.write("till.png", media::encode_image(".png", photo));
  const auto read = support::run_program(folder, {"read", "--json", "--annotate", "--out", "seen", "till.png"});
  REQUIRE(read.status == 0);
  const auto lines = nlohmann::json::parse(read.output).at("lines");
  REQUIRE(lines.size() == 1);
  CHECK(lines[0]["text"] == "Total 48.25");

  const auto drawn = media::decode_image(support::file_text(folder / "seen/till.annotated.png"));
  REQUIRE(drawn.rows > photo.rows);
  const std::vector<int> place = lines[0]["box"];
  const cv::Rect box(place[0], place[1], place[2], place[3]);
  const cv::Vec3b green(60, 220, 60);
  CHECK(drawn.at<cv::Vec3b>(box.tl()) == green);
  CHECK(drawn.at<cv::Vec3b>(box.br() - cv::Point(1, 1)) == green);
  const auto inside = box + cv::Point(1, 1) - cv::Size(2, 2);
  CHECK(cv::norm(drawn(inside), photo(inside)) == 0);
  CHECK(cv::norm(drawn.rowRange(photo.rows, drawn.rows)) > 0);
}

TEST_CASE("read --annotate keeps pictures of one name apart, and says when it cannot write") {
  const support::ScratchFolder folder;
  folder.write("a/till.png", media::encode_image(".png", photo_of("Insert card")));
  folder.write("b/till.png", media::encode_image(".png", photo_of("Approved")));
  CHECK(support::run_program(folder, {"read", "--annotate", "a/till.png", "b/till.png"}).status == 0);
  CHECK(support::file_text(folder / "till.annotated.png") != support::file_text(folder / "till-2.annotated.png"));

  const auto refused = support::run_program(folder, {"read", "--annotate", "--out", "a/till.png", "b/till.png"});
  CHECK(refused.status == 2);
  CHECK_THAT(refused.errors, Catch::Contains("cannot write") && Catch::Contains("--out"));
}
