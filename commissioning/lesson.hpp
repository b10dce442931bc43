#pragma once

#include <filesystem>
#include <string>

#include "commissioning/model_draft.hpp"
#include "language/rig.hpp"

namespace commissioning {

/// What `teach` starts from.
struct Lesson {
  std::filesystem::path model_file;
  std::string terminal;  // Empty if the rig does not have it yet.
  ModelDraft draft;
  /// Without the terminal being taught, whose heights are the person's to watch. The others are obstacles.
  language::Rig rig;
};

/// The rig may name model files that do not exist yet. Without a `terminal`, the first that uses the model is taught.
/// Throws language::InputError.
Lesson prepare_lesson(const std::filesystem::path& rig_file, const std::filesystem::path& model_file,
                      std::string terminal);

}  // namespace commissioning
