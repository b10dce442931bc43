#include "devices/tos/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "common/text.hpp"
#include "devices/line_splitter.hpp"
#include "language/masker.hpp"

namespace devices::tos {
namespace {

/// The link's thread answers each line itself, since a hand-over for each of hundreds would double the time.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(protocols::Link& link, Verbosity verbosity, std::function<void(const std::string&)> print)
      : link_(link), verbosity_(verbosity), print_(std::move(print)) {}

  bool run(const std::shared_ptr<const Config>& config) {
    say(Verbosity::test, "Test start:");
    const auto self = shared_from_this();
    link_.open({[=] { self->step([&] { self->host_.emplace(config, self->now()); }); },
                [=](const std::string& bytes) { self->step([&] { self->read(bytes); }); },
                [=](const std::string& cause) { self->step([&] { self->lost_ = cause; }); }});
    std::unique_lock lock(mutex_);
    while (!over()) {
      const Seconds wait = host_ ? std::min(host_->next_deadline() - now(), 0.1) : 0.1;
      changed_.wait_for(lock, std::chrono::duration<double>(wait));
      if (!host_ || over()) continue;
      host_->tick(now());
      pass_on();
    }
    link_.close();
    return conclude(*config);
  }

 private:
  Seconds now() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count(); }
  bool over() const { return lost_ || (host_ && host_->done()); }

  void step(const std::function<void()>& action) {
    const std::lock_guard lock(mutex_);
    if (over()) return;
    const auto finished = finished_;
    action();
    if (host_) pass_on();
    if (over() || finished_ != finished) changed_.notify_one();
  }

  void read(const std::string& bytes) {
    for (const auto& line : splitter_.read(bytes)) {
      say(Verbosity::all, "<<< " + line.text);
      host_->received(line.text, now());
    }
  }

  void pass_on() {
    for (; finished_ < host_->results().size(); ++finished_) {
      say(Verbosity::test,
          fmt::format("Test #{} {}", finished_ + 1, host_->results()[finished_].passed ? "PASSED" : "FAILED"));
    }
    for (; announced_ < host_->begun(); ++announced_) {
      const auto& test = host_->config().tests[announced_];
      say(Verbosity::test, fmt::format("Test #{} for label <{}> file <{}>", announced_ + 1, test.label,
                                       std::filesystem::path(test.file).filename().string()));
    }
    auto bytes = host_->take_output();
    if (bytes.starts_with('!')) say(Verbosity::all, ">>> " + bytes.substr(0, bytes.find('\n')));
    if (!bytes.empty()) link_.write(std::move(bytes));
  }

  bool conclude(const Config& config) {
    const auto fatal = lost_ ? lost_ : host_->fatal();
    const size_t passed = host_ ? host_->passed() : 0;
    if (finished_ > 0) {
      say(Verbosity::test, fmt::format("Label accuracy: {:.1f}%", 100.0 * passed / finished_));
      for (const auto& [pair, count] : host_->confusion()) {
        say(Verbosity::test, fmt::format("{:5} x <{}> taken for <{}>", count, pair.first, pair.second));
      }
    }
    const size_t total = host_ && host_->in_test_mode() ? config.tests.size() : 0;
    say(Verbosity::summary, summary_line(total, finished_, passed));
    if (fatal) say(Verbosity::summary, *fatal);
    return !fatal && passed == config.tests.size();
  }

  void say(Verbosity level, const std::string& line) const {
    if (level <= verbosity_) print_(common::printable(language::Masker().mask(line)));
  }

  protocols::Link& link_;
  Verbosity verbosity_;
  std::function<void(const std::string&)> print_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::condition_variable changed_;
  LineSplitter splitter_;
  std::optional<Host> host_;
  std::optional<std::string> lost_;
  size_t announced_ = 0;
  size_t finished_ = 0;
};

}  // namespace

bool run_session(protocols::Link& link, const std::shared_ptr<const Config>& config, Verbosity verbosity,
                 const std::function<void(const std::string&)>& print) {
  return std::make_shared<Session>(link, verbosity, print)->run(config);
}

std::string summary_line(size_t total, size_t completed, size_t passed) {
  return fmt::format("Test end: total {} completed {} passed {} failed {}", total, completed, passed,
                     completed - passed);
}

}  // namespace devices::tos
