#include "execution/case_queue.hpp"

#include <algorithm>
#include <random>

namespace execution {
namespace {

constexpr int64_t rounds_ahead = 3;  // How far a quick lane may get ahead of a slow one.

std::vector<int> lanes_of(const PlannedCase& planned) {
  std::vector<int> lanes(planned.placements.size());
  std::transform(planned.placements.begin(), planned.placements.end(), lanes.begin(),
                 [](auto& place) { return place.lane; });
  return lanes;
}

bool has_lane(const std::vector<int>& lanes, int lane) {
  return std::binary_search(lanes.begin(), lanes.end(), lane);
}

}  // namespace

CaseQueue::CaseQueue(const RunPlan& plan, std::optional<int64_t> rounds, std::optional<uint64_t> shuffle_seed,
                     std::unordered_set<int64_t> finished)
    : plan_(plan), shuffle_seed_(shuffle_seed), finished_(std::move(finished)), endless_(!rounds) {
  std::set<std::vector<int>> sets;
  for (size_t i = 0; i < plan.cases.size(); ++i) {
    const auto& planned = plan.cases[i];
    const bool barrier = planned.source->stop_on_failure;
    const bool continues = i > 0 && plan.cases[i - 1].suite == planned.suite &&
                           (plan.cases[i - 1].source == planned.source || (!barrier && !segments_.back().barrier));
    if (!continues) segments_.push_back({i, i, barrier});
    ++segments_.back().end;
    segment_of_case_.push_back(segments_.size() - 1);
    sets.insert(lanes_of(planned));
  }
  lane_sets_.assign(sets.begin(), sets.end());
  std::stable_sort(lane_sets_.begin(), lane_sets_.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
  for (const auto& planned : plan.cases) {
    lane_set_of_case_.push_back(std::find(lane_sets_.begin(), lane_sets_.end(), lanes_of(planned)) -
                                lane_sets_.begin());
  }
  for (size_t i = 0; i < plan.cases.size(); ++i)
    segments_[segment_of_case_[i]].first_cases.try_emplace(lane_set_of_case_[i], i);
  last_batch_ = rounds ? *rounds * static_cast<int64_t>(segments_.size()) : INT64_MAX;
}

bool CaseQueue::lay_out_batch(bool beyond_window) {
  const auto per_round = static_cast<int64_t>(segments_.size());
  const auto oldest =
      std::find_if(batches_.begin(), batches_.end(), [](auto& entry) { return !entry.second.queues.empty(); });
  const bool too_far = oldest != batches_.end() && next_batch_ / per_round > oldest->first / per_round + rounds_ahead;
  if (next_batch_ >= last_batch_ || (too_far && !beyond_window)) return false;

  const auto number = next_batch_++;
  const auto& segment = segments_[number % per_round];
  auto& batch = batches_[number];
  for (size_t i = segment.begin; i < segment.end; ++i) {
    const int64_t id = number / per_round * static_cast<int64_t>(plan_.cases.size()) + static_cast<int64_t>(i);
    if (finished_.erase(id) == 0) batch.queues[lane_set_of_case_[i]].push_back(id);
  }
  std::mt19937_64 random(shuffle_seed_.value_or(0) * 1'000'003 + number);
  for (auto& [set, queue] : batch.queues) {
    if (shuffle_seed_) {
      std::shuffle(queue.begin(), queue.end(), random);
    } else if (lane_sets_[set].size() > 1) {
      // The longest first, so that the short ones even out the end.
      const auto length = [&](int64_t id) { return std::lround(plan_.case_of(id).profile.total_time); };
      std::stable_sort(queue.begin(), queue.end(), [&](int64_t a, int64_t b) { return length(a) > length(b); });
    }
  }
  drop_if_done(number);
  return true;
}

bool CaseQueue::behind_barrier(int64_t batch) const {
  const auto per_round = static_cast<int64_t>(segments_.size());
  const auto suite_of = [&](int64_t number) { return plan_.cases[segments_[number % per_round].begin].suite; };
  for (auto earlier = batches_.lower_bound(batch - batch % per_round); earlier->first < batch; ++earlier) {
    if (segments_[earlier->first % per_round].barrier && suite_of(earlier->first) == suite_of(batch)) return true;
  }
  return false;
}

std::optional<int64_t> CaseQueue::take(int lane, const Chooser& choose) {
  struct Place {
    Batch* batch;
    size_t set;
    size_t index;
  };
  CasePick<Place> pick;
  const auto search = [&](Batch& batch) {
    for (auto& [set, queue] : batch.queues) {
      for (size_t i = 0; i < queue.size() && has_lane(lane_sets_[set], lane) && !pick.settled(); ++i) {
        const auto liking = choose(plan_.case_of(queue[i]));
        if (liking == Liking::never) break;
        pick.consider({&batch, set, i}, liking);
      }
    }
  };
  const bool may_lay_out = may_have_work(lane, choose);
  for (int64_t from = 0; !pick.settled();) {
    auto batch = batches_.lower_bound(from);
    while (batch == batches_.end() && may_lay_out && lay_out_batch(false)) batch = batches_.lower_bound(from);
    if (batch == batches_.end()) break;
    const auto& queues = batch->second.queues;
    const bool concerns_lane =
        std::any_of(queues.begin(), queues.end(), [&](auto& queue) { return has_lane(lane_sets_[queue.first], lane); });
    if (concerns_lane && behind_barrier(batch->first)) break;
    search(batch->second);
    from = batch->first + 1;
  }
  const auto chosen = pick.result();
  if (!chosen) return std::nullopt;
  auto& queue = chosen->batch->queues[chosen->set];
  const auto id = queue[chosen->index];
  queue.erase(queue.begin() + chosen->index);
  if (queue.empty()) chosen->batch->queues.erase(chosen->set);
  ++chosen->batch->running;
  return id;
}

bool CaseQueue::may_have_work(int lane, const Chooser& choose) const {
  const auto fits = [&](int64_t id) {
    return has_lane(lane_sets_[lane_set_of_case_[id % plan_.cases.size()]], lane) &&
           choose(plan_.case_of(id)) != Liking::never;
  };
  for (const auto& entry : batches_) {
    for (const auto& queue : entry.second.queues) {
      if (fits(queue.second.front())) return true;
    }
  }
  const auto per_round = static_cast<int64_t>(segments_.size());
  for (auto number = next_batch_; number < last_batch_ && number < next_batch_ + per_round; ++number) {
    for (const auto& first : segments_[number % per_round].first_cases) {
      if (fits(static_cast<int64_t>(first.second))) return true;
    }
  }
  return false;
}

int64_t CaseQueue::batch_of(int64_t id) const {
  const auto size = static_cast<int64_t>(plan_.cases.size());
  return id / size * static_cast<int64_t>(segments_.size()) + static_cast<int64_t>(segment_of_case_[id % size]);
}

void CaseQueue::finish(int64_t id) {
  --batches_.at(batch_of(id)).running;
  drop_if_done(batch_of(id));
}

void CaseQueue::put_back(int64_t id) {
  batches_.at(batch_of(id)).queues[lane_set_of_case_[id % plan_.cases.size()]].push_front(id);
}

void CaseQueue::drop_if_done(int64_t batch) {
  if (batches_.at(batch).queues.empty() && batches_.at(batch).running == 0) batches_.erase(batch);
}

std::vector<int64_t> CaseQueue::remove_if(const std::function<bool(int64_t)>& doomed, bool all_rounds) {
  while (all_rounds && !endless_ && lay_out_batch(true)) {
  }
  std::vector<int64_t> removed;
  for (auto batch = batches_.begin(); batch != batches_.end();) {
    auto& queues = batch->second.queues;
    for (auto& entry : queues) {
      std::erase_if(entry.second, [&](int64_t id) { return doomed(id) && (removed.push_back(id), true); });
    }
    std::erase_if(queues, [](auto& entry) { return entry.second.empty(); });
    drop_if_done((batch++)->first);
  }
  std::sort(removed.begin(), removed.end());
  return removed;
}

}  // namespace execution
