#include "vision/tesseract_reader.hpp"

#include <fmt/format.h>
#include <tesseract/baseapi.h>
#include <tesseract/resultiterator.h>

#include <algorithm>
#include <cmath>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "common/text.hpp"
#include "vision/screen_reader.hpp"

// From OpenMP, which Tesseract runs on. Each compiler keeps the header to itself.
extern "C" void omp_set_max_active_levels(int levels);

namespace vision {
namespace {

bool start_tesseract(tesseract::TessBaseAPI& api, const std::string& language) {
  // With no dictionaries, words are not bent towards likelier ones.
  const std::vector<std::string> names{"load_system_dawg", "load_freq_dawg",     "load_punc_dawg",
                                       "load_number_dawg", "tessedit_do_invert", "debug_file"};
  const std::vector<std::string> values{"0", "0", "0", "0", "0", "/dev/null"};
  if (language.empty() ||
      api.Init(nullptr, language.c_str(), tesseract::OEM_LSTM_ONLY, nullptr, 0, &names, &values, false) != 0) {
    return false;
  }
  // Of `eng+xyz`, Tesseract is content to load one.
  std::vector<std::string> loaded;
  api.GetLoadedLanguagesAsVector(&loaded);
  return std::ssize(loaded) > std::ranges::count(language, '+');
}

}  // namespace

TesseractReader::TesseractReader(const std::string& language) : api_(std::make_unique<tesseract::TessBaseAPI>()) {
  if (!start_tesseract(*api_, language)) {
    throw std::runtime_error(
        fmt::format("Tesseract has no language '{0}'; install the package tesseract-ocr-{0}", language));
  }
  api_->SetPageSegMode(tesseract::PSM_SINGLE_LINE);
}

TesseractReader::~TesseractReader() = default;

TextLine TesseractReader::read(const cv::Mat& line) {
  omp_set_max_active_levels(0);  // Tesseract's own threads cost far more than they gain.
  api_->SetImage(line.data, line.cols, line.rows, 1, line.step);
  api_->SetSourceResolution(300);
  TextLine result;
  if (api_->Recognize(nullptr) != 0) return result;
  const std::unique_ptr<tesseract::ResultIterator> symbol(api_->GetIterator());
  for (bool more = symbol != nullptr; more; more = symbol->Next(tesseract::RIL_SYMBOL)) {
    const std::unique_ptr<char[]> text(symbol->GetUTF8Text(tesseract::RIL_SYMBOL));
    if (!text) continue;
    const bool spaced = !result.text.empty() && symbol->IsAtBeginningOf(tesseract::RIL_WORD);
    result.text += (spaced ? " " : "") + std::string(text.get());
    // Tesseract's scale is steep: at 98 of 100 it is often wrong.
    const float certainty = std::pow(symbol->Confidence(tesseract::RIL_SYMBOL) / 100, 16.F);
    result.certainty.resize(common::decode_utf8(result.text).size(), certainty);
  }
  if (!result.certainty.empty()) result.confidence = std::ranges::min(result.certainty);
  return result;
}

bool language_installed(const std::string& language) {
  tesseract::TessBaseAPI api;
  api.Init(nullptr, "");  // Finds the languages' folder without the 0.1 s that loading one takes.
  std::vector<std::string> installed;
  api.GetAvailableLanguagesAsVector(&installed);
  std::istringstream parts(language + '+');
  for (std::string part; std::getline(parts, part, '+');) {
    if (std::ranges::find(installed, part) == installed.end()) return false;
  }
  return true;
}

}  // namespace vision
