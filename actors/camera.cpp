#include <deque>

#include "actors/spawn.hpp"

namespace actors {
namespace {

constexpr size_t frames_remembered = 32;
constexpr size_t most_exposures = 8;

class Camera : public CameraActor::base {
 public:
  Camera(caf::actor_config& config, const Context* context, protocols::FrameSource* source, Seconds lag,
         JournalActor journal)
      : CameraActor::base(config),
        context_(*context),
        source_(*source),
        journal_(std::move(journal)),
        longest_repetition_(0.2 + 2 * lag) {}

  behavior_type make_behavior() override {
    postbox_ = std::make_shared<Postbox<CameraActor>>(caf::actor_cast<CameraActor>(this));
    return {
        [this](const Expose& request) { return expose(request); },
        [this](Captured& captured) { receive(captured.ticket, std::move(captured.capture)); },
        [this](Wake wake) { capture(wake.ticket); },
    };
  }

  void on_exit() override {
    postbox_->close();
    for (auto& exposure : std::exchange(exposures_, {}))
      exposure.second.promise.deliver(failure("the camera stopped working"));
    journal_ = nullptr;
  }

 private:
  struct Exposure {
    caf::typed_response_promise<execution::Frame> promise;
    Seconds asked = 0;  // When the frame source was last asked.
    Seconds settled = 0;
  };

  // A camera that froze before the request would show an old screen that has not been seen here yet. So one frame is
  // taken only to compare with, during the settling, where it costs nothing.
  caf::typed_response_promise<execution::Frame> expose(const Expose& request) {
    auto promise = make_response_promise<execution::Frame>();
    if (exposures_.size() == most_exposures) return promise.deliver(failure("the camera has too much to do"));
    const int ticket = ++tickets_;
    const Seconds now = context_.now();
    exposures_[ticket] = {promise, now, now + request.settle};
    if (last_asked_ < request.live_since || last_asked_ < now - longest_repetition_) ask_source(-ticket);
    delayed_send(this, timespan(request.settle), Wake{ticket});
    return promise;
  }

  void capture(int ticket) {
    exposures_.at(ticket).asked = context_.now();
    ask_source(ticket);
  }

  void ask_source(int ticket) {
    last_asked_ = context_.now();
    source_.capture([postbox = postbox_, ticket](protocols::Capture capture) {
      postbox->post(Captured{ticket, std::move(capture)});
    });
  }

  void receive(int ticket, protocols::Capture capture) {
    const bool fresh = capture.problem.empty() && is_new(capture.image);
    const bool comparable = std::exchange(last_capture_worked_, capture.problem.empty());
    const auto found = exposures_.find(ticket);
    if (found == exposures_.end()) return;
    auto& exposure = found->second;
    if (fresh && comparable) {
      if (std::exchange(faulty_, false)) report(reports::RigEvent::Kind::recovered, "it gives fresh frames again");
      exposure.promise.deliver(execution::Frame{std::move(capture.image), exposure.asked});
    } else if (capture.problem.empty() && context_.now() < exposure.settled + longest_repetition_) {
      return this->capture(ticket);
    } else {
      const auto cause = capture.problem.empty() ? "it is frozen: it repeats the same frame" : capture.problem;
      if (!std::exchange(faulty_, true)) report(reports::RigEvent::Kind::fault, cause);
      exposure.promise.deliver(failure("the camera failed: " + cause));
    }
    exposures_.erase(found);
  }

  bool is_new(const cv::Mat& image) {
    const auto pixels = image.isContinuous() ? image : image.clone();
    const auto hash = std::hash<std::string_view>()({pixels.ptr<char>(), pixels.total() * pixels.elemSize()});
    if (std::find(recent_.begin(), recent_.end(), hash) != recent_.end()) return false;
    recent_.push_back(hash);
    if (recent_.size() > frames_remembered) recent_.pop_front();
    return true;
  }

  void report(reports::RigEvent::Kind kind, const std::string& message) {
    send(journal_, reports::RigEvent{context_.now(), kind, "camera", message});
  }

  const Context& context_;
  protocols::FrameSource& source_;
  JournalActor journal_;
  // A sensor's noise makes every frame differ, but a compressed stream may repeat a still scene until its next key
  // frame.
  Seconds longest_repetition_;
  std::shared_ptr<Postbox<CameraActor>> postbox_;
  std::map<int, Exposure> exposures_;  // By ticket. A frame taken only to compare with has the negative one.
  std::deque<size_t> recent_;
  Seconds last_asked_ = -common::never;
  int tickets_ = 0;
  bool last_capture_worked_ = false;
  bool faulty_ = false;
};

}  // namespace

CameraActor spawn_camera(caf::actor_system& system, const Context& context, protocols::FrameSource& source, Seconds lag,
                         JournalActor journal) {
  return system.spawn<Camera>(&context, &source, lag, std::move(journal));
}

}  // namespace actors
