#include "screens/picture.hpp"

#include <catch2/catch.hpp>

#include "media/codecs.hpp"
#include "screens/picture_header.hpp"

TEST_CASE("each format's header gives its size, and a part of it never gives another") {
  const std::string format = GENERATE(".png", ".jpg", ".bmp", ".webp", ".tiff", ".ppm");
  const auto bytes = media::encode_image(format, cv::Mat(21, 300, CV_8UC3, cv::Scalar(1, 2, 3)));
  INFO(format);
  CHECK(screens::decode_picture(bytes).size() == cv::Size(300, 21));
  CHECK(screens::declared_size(bytes).value().width == 300);
  CHECK(screens::declared_size(bytes).value().height == 21);
  for (size_t length = 0; length < 200; ++length) {
    CHECK(screens::declared_size(bytes.substr(0, length)).value_or(screens::DeclaredSize{300}).width == 300);
  }
}

TEST_CASE("a huge picture is refused by its header") {
  auto png = screens::encode_png(cv::Mat(8, 8, CV_8UC3, cv::Scalar()));
  png[18] = png[22] = 0x30;
  CHECK_THROWS_WITH(screens::decode_picture(png), Catch::Contains("12296 x 12296") && Catch::Contains("64 megapixels"));
  CHECK_THROWS_WITH(screens::decode_template("P6\n# wide\n20000 5\n255\n"), Catch::Contains("20000 x 5"));
}

TEST_CASE("what is no template is refused") {
  const auto png = [](int side, int alpha) {
    return screens::encode_png(cv::Mat(side, side, CV_8UC4, cv::Scalar(9, 9, 9, alpha)));
  };
  CHECK_THROWS_WITH(screens::decode_template(""), Catch::Contains("not a picture"));
  CHECK_THROWS_WITH(screens::decode_template(png(20, 255).substr(0, 40)), Catch::Contains("damaged"));
  CHECK_THROWS_WITH(screens::decode_template(png(2, 255)), Catch::Contains("2 x 2"));
  CHECK_THROWS_WITH(screens::decode_template(png(20, 128)), Catch::Contains("opaque"));
}

TEST_CASE("grey, deep and opaque templates become plain colour") {
  for (const int type : {CV_8UC1, CV_16UC3, CV_8UC4, CV_16UC4}) {
    const auto wanted = screens::decode_template(screens::encode_png(cv::Mat(8, 8, type, cv::Scalar::all(65535))));
    CHECK(wanted.type() == CV_8UC3);
    CHECK(wanted.at<cv::Vec3b>(3, 3) == cv::Vec3b::all(255));
  }
}
