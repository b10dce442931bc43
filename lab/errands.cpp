#include "lab/errands.hpp"

namespace lab {

Seconds deadline_of(Errand::Kind kind) {
  return kind == Errand::Kind::read_screen ? 1.5 : 120;
}

std::string ErrandWorker::perform(const Errand& errand) {
  if (errand.kind == Errand::Kind::simulate) return encode(simulator_.run(decode<control::Batch>(errand.task)));
  const auto task = decode<ScreenTask>(errand.task);
  if (task.width < 1 || task.height < 1 || errand.bulk.size() != size_t{3} * task.width * task.height)
    throw std::invalid_argument("the frame is not of the size that it states");
  const cv::Mat frame(task.height, task.width, CV_8UC3, const_cast<char*>(errand.bulk.data()));
  if (!reader_) reader_.emplace();
  return encode(reader_->inspect(frame, task.setup, task.inquiry));
}

void ErrandSender::follow(Helpers helpers) {
  const std::lock_guard lock(mutex_);
  outlets_[Errand::Kind::read_screen].workers = helpers.readers;
  outlets_[Errand::Kind::simulate].workers = helpers.simulators;
}

// Frames go uncompressed: a lossy copy could be read otherwise, and a lossless one costs more than the reading.
std::optional<vision::Reading> ErrandSender::read_screen(const cv::Mat& frame, const vision::DisplaySetup& setup,
                                                         const screens::Inquiry& inquiry) {
  if (workers(Errand::Kind::read_screen) == 0) return std::nullopt;
  const auto whole = frame.isContinuous() ? frame : frame.clone();
  const auto answer = run({Errand::Kind::read_screen, encode(ScreenTask{frame.cols, frame.rows, setup, inquiry}),
                           std::string(whole.ptr<char>(), whole.total() * whole.elemSize())});
  return answer ? std::optional(decode<vision::Reading>(*answer)) : std::nullopt;
}

std::optional<control::BatchResult> ErrandSender::simulate(const control::Batch& batch) {
  if (!batch.portable || simulators() == 0) return std::nullopt;
  const auto answer = run({Errand::Kind::simulate, encode(batch)});
  return answer ? std::optional(decode<control::BatchResult>(*answer)) : std::nullopt;
}

int ErrandSender::workers(Errand::Kind kind) {
  const std::lock_guard lock(mutex_);
  return std::chrono::steady_clock::now() >= outlets_[kind].rests_until ? outlets_[kind].workers : 0;
}

// After a miss it waits twenty times as long as the miss took, so a slow or lost worker costs a twentieth at most.
std::optional<std::string> ErrandSender::run(const Errand& errand) {
  const auto began = std::chrono::steady_clock::now();
  auto result = send_(errand);
  if (!result.answer) {
    const auto now = std::chrono::steady_clock::now();
    const std::lock_guard lock(mutex_);
    outlets_[errand.kind].rests_until = now + 20 * (now - began);
  }
  return std::move(result.answer);
}

}  // namespace lab
