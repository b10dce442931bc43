#pragma once

#include <coroutine>
#include <exception>
#include <memory>
#include <optional>
#include <utility>

namespace execution {

struct Done {};

/// A result that is on its way: from a coroutine, which starts at once, or from whoever calls `resolve` or `reject`.
/// It has at most one waiter, and stays on one actor.
///
/// GCC 12 destroys braced temporaries twice inside a `co_await` expression, so name such values first.
template <class T = Done>
class [[nodiscard]] Task {
  struct State {
    std::optional<T> value;
    std::exception_ptr error;
    std::coroutine_handle<> waiter;
  };

 public:
  struct promise_type;

  /// These two do nothing once the task has ended.
  void resolve(T value) const {
    if (await_ready()) return;
    state_->value = std::move(value);
    wake(state_);
  }
  void reject(const std::exception_ptr& error) const {
    if (await_ready()) return;
    state_->error = error;
    wake(state_);
  }

  bool await_ready() const noexcept { return state_->value || state_->error; }
  void await_suspend(std::coroutine_handle<> waiter) const noexcept { state_->waiter = waiter; }
  T await_resume() const {
    if (state_->error) std::rethrow_exception(state_->error);
    return std::move(*state_->value);
  }

 private:
  static void wake(const std::shared_ptr<State> state) {
    if (const auto waiter = std::exchange(state->waiter, nullptr)) waiter.resume();
  }

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

template <class T>
struct Task<T>::promise_type {
  // The coroutine is gone before its waiter goes on, as with a function that has returned.
  struct Finish : std::suspend_always {
    void await_suspend(std::coroutine_handle<promise_type> self) const noexcept {
      const auto state = self.promise().task.state_;
      self.destroy();
      wake(state);
    }
  };

  promise_type() = default;
  Task get_return_object() { return task; }
  std::suspend_never initial_suspend() noexcept { return {}; }
  Finish final_suspend() noexcept { return {}; }
  void return_value(T value) { task.state_->value = std::move(value); }
  void unhandled_exception() { task.state_->error = std::current_exception(); }

 private:
  Task task;
};

}  // namespace execution
