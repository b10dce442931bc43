#include <deque>

#include "actors/spawn.hpp"
#include "screens/inspector.hpp"

namespace actors {
namespace {

constexpr Seconds virtual_reading_time = 0.1;  // What a reading costs on the reference rig.

class OcrWorker : public OcrActor::base {
 public:
  OcrWorker(caf::actor_config& config, const Context* context) : OcrActor::base(config), context_(*context) {}

  behavior_type make_behavior() override {
    return {
        [this](const ReadFrame& request) {
          auto promise = make_response_promise<vision::Reading>();
          auto reading = read(request);
          if (!context_.setup.world) return promise.deliver(std::move(reading));
          unsent_.emplace_back(promise, std::move(reading));
          delayed_send(this, timespan(virtual_reading_time), Tick{});
          return promise;
        },
        [this](Tick) {
          unsent_.front().first.deliver(std::move(unsent_.front().second));
          unsent_.pop_front();
        },
    };
  }

  void on_exit() override {
    for (auto& [promise, reading] : std::exchange(unsent_, {})) promise.deliver(std::move(reading));
  }

 private:
  vision::Reading read(const ReadFrame& request) {
    const auto& [frame, setup, inquiry] = request;
    auto* elsewhere = context_.setup.elsewhere;
    auto reading = elsewhere != nullptr ? elsewhere->read_screen(frame.image, setup, inquiry) : std::nullopt;
    return reading ? std::move(*reading) : reader_.inspect(frame.image, setup, inquiry);
  }

  const Context& context_;
  screens::Inspector reader_;
  std::deque<std::pair<caf::typed_response_promise<vision::Reading>, vision::Reading>> unsent_;
};

}  // namespace

OcrActor spawn_ocr_worker(caf::actor_system& system, const Context& context) {
  return spawn_apart<OcrWorker>(system, context);
}

}  // namespace actors
