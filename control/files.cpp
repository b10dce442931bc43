#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "control/findings.hpp"

namespace control {
namespace {

using Json = nlohmann::json;  // It writes an infinite number as null.
using Mask = std::function<std::string(const std::string&)>;

std::vector<std::string> names_in(const auto& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

Json json_of(Range range) {
  return {range.low, range.high};
}

/// Times and values, each stretch of samples standing for its lowest and its highest, so that no peak is lost.
Json thinned(Samples samples, const Timing& timing) {
  constexpr size_t most_stretches = 500;
  const size_t stretch = timing.samples() / most_stretches + 1;
  auto points = Json::array();
  for (size_t first = 0; first < samples.size(); first += stretch) {
    const auto part = samples.subspan(first, std::min(stretch, samples.size() - first));
    const auto [lowest, highest] = std::minmax_element(part.begin(), part.end());
    for (const auto sample : std::set{lowest, highest}) {
      const auto digits = [](double value) { return std::strtod(fmt::format("{:.7g}", value).c_str(), nullptr); };
      points.push_back({digits(timing.time_of(first + (sample - part.begin()))), digits(*sample)});
    }
  }
  return points;
}

class FileWriter {
 public:
  FileWriter(const Findings& findings, const Mask& mask)
      : findings_(findings),
        order_(findings.order),
        mask_(mask),
        replay_(order_),
        first_(order_.study.controllers[0]) {}

  std::map<std::string, std::string> write() {
    Json study = {{"version", 1},
                  {"model", order_.study.model_name},
                  {"method", order_.method_name},
                  {"runs", findings_.runs.size()},
                  {"failed", findings_.failed()},
                  {"shown", shown()},
                  {"replay", {mask_(replay_.before), mask_(replay_.after)}},
                  {"maps", Json::array()}};
    for (const auto index : replay_.axes) study["replayed_axes"].push_back(order_.axes()[index].name);
    if (order_.searches && !findings_.runs.empty()) add_search(study);
    add_trace(study["trace"]);
    files_["study.json"] = study.dump(-1, ' ', false, Json::error_handler_t::replace);
    return std::move(files_);
  }

 private:
  Json replayed(const Point& point) const {
    auto values = Json::array();
    for (const auto index : replay_.axes) values.push_back(point[index]);
    return values;
  }

  const Limit* limit_of(size_t result) const {
    const auto found =
        std::find_if(order_.limits.begin(), order_.limits.end(), [&](auto& limit) { return limit.result == result; });
    return found != order_.limits.end() ? &*found : nullptr;
  }

  Json shown() const {
    const auto& [point, scores] = findings_.shown;
    Json shown = {{"point", replayed(point)}, {"scores", Json::array()}};
    for (size_t i = 0; i < scores.size(); ++i) {
      const auto* limit = limit_of(i);
      Json score = {{"name", order_.results()[i].name},
                    {"value", scores[i]},
                    {"flag", order_.results()[i].kind == Result::Kind::flag},
                    {"past", limit != nullptr && is_past(*limit, scores)}};
      if (limit != nullptr) score["limit"] = json_of(limit->allowed);
      shown["scores"].push_back(std::move(score));
    }
    return shown;
  }

  void add_trace(Json& trace) {
    const auto& timing = first_.timing;
    const auto stimulus = order_.study.model->stimulus(findings_.shown.point, timing);
    trace = {{"seconds", timing.time_of(timing.last())},
             {"transient", timing.time_of(stimulus.transient)},
             {"settled", timing.time_of(timing.settled())},
             {"target", stimulus.target},
             {"smoothness_band", first_.smoothness_band},
             {"response_band", first_.response_band},
             {"physical", json_of(first_.physical)},
             {"desired", thinned(stimulus.desired, timing)},
             {"actual", Json::array()}};
    if (precision(stimulus.disturbance, 0) > 0) trace["disturbance"] = thinned(stimulus.disturbance, timing);
    for (size_t i = 0; i < findings_.traces.size(); ++i) {
      const auto& controller = order_.study.controllers[i];
      trace["actual"].push_back(
          {{"name", mask_(controller.name)}, {"points", thinned(findings_.traces[i], controller.timing)}});
      add_trace_table(i == 0 ? "trace.csv" : "second-trace.csv", findings_.traces[i], controller.timing);
    }
  }

  void add_trace_table(const std::string& name, const Trace& actual, const Timing& timing) {
    const auto stimulus = order_.study.model->stimulus(findings_.shown.point, timing);
    auto table = std::back_inserter(files_[name] = "time,desired,disturbance,actual\n");
    for (size_t k = 0; k < actual.size(); ++k) {
      fmt::format_to(table, "{:.12g},{},{},{}\n", timing.time_of(k), stimulus.desired[k], stimulus.disturbance[k],
                     actual[k]);
    }
  }

  void add_search(Json& study) {
    const auto axes = fmt::format("{}", fmt::join(names_in(order_.axes()), ","));
    auto table = std::back_inserter(files_["points.csv"] =
                                        fmt::format("{},{}\n", axes, fmt::join(names_in(order_.results()), ",")));
    std::vector<Sample> samples;
    std::vector<Sample> breaches;
    const auto flag = order_.study.find_result("range_exceeded");
    for (const auto& [point, scores] : findings_.runs) {
      fmt::format_to(table, "{},{}\n", fmt::join(point, ","), fmt::join(scores, ","));
      samples.push_back({order_.spot_of(point)});
      breaches.push_back({samples.back().spot, flag ? scores[*flag] : 0});
    }
    for (const auto index : order_.free_axes) {
      const auto& axis = order_.axes()[index];
      study["axes"].push_back(
          {{"name", axis.name}, {"range", json_of(order_.ranges[index])}, {"logarithmic", axis.logarithmic}});
    }
    study["side"] = order_.side;
    constexpr size_t most_dots = 3000;
    for (size_t i = 0; i < samples.size(); i += samples.size() / most_dots + 1) {
      study["dots"].push_back({std::lround(samples[i].spot.x * 1000), std::lround(samples[i].spot.y * 1000)});
    }
    files_["regions.csv"] = fmt::format("objective,column,row,runs,mean,worst,{},range_exceeded\n", axes);
    const HeatMap breach_map(order_.side, breaches);
    for (size_t result = 0; result < order_.results().size(); ++result) {
      if (order_.results()[result].kind != Result::Kind::objective) continue;
      for (size_t i = 0; i < samples.size(); ++i) samples[i].value = findings_.runs[i].scores[result];
      auto& maps = study["maps"];
      maps.insert(result == order_.objective ? maps.begin() : maps.end(), heat_map(result, samples, breach_map));
    }
  }

  Json heat_map(size_t result, const std::vector<Sample>& samples, const HeatMap& breaches) {
    const auto& name = order_.results()[result].name;
    const auto worst = order_.spot_of(findings_.worst_by(result).point);
    Json json = {{"name", name}, {"worst_spot", {worst.x, worst.y}}};
    if (const auto* limit = limit_of(result)) json["limit"] = limit->allowed.high;
    const HeatMap map(order_.side, samples);
    for (size_t i = 0; i < map.regions().size(); ++i) {
      const auto& region = map.regions()[i];
      if (region.runs == 0) continue;
      const auto& run = findings_.runs[region.worst];
      const int breached = breaches.regions()[i].sum > 0 ? 1 : 0;
      json["regions"].push_back({i, region.runs, run.scores[result], region.mean(), breached, replayed(run.point)});
      files_["regions.csv"] +=
          fmt::format("{},{},{},{},{},{},{},{}\n", name, i % order_.side + 1, i / order_.side + 1, region.runs,
                      region.mean(), run.scores[result], fmt::join(run.point, ","), breached);
    }
    return json;
  }

  const Findings& findings_;
  const Order& order_;
  const Mask& mask_;
  Replay replay_;
  const Controller& first_;
  std::map<std::string, std::string> files_;
};

}  // namespace

std::map<std::string, std::string> files_of(const Findings& findings, const Mask& mask) {
  return FileWriter(findings, mask).write();
}

}  // namespace control
