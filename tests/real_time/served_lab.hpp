#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tests/end_to_end/lab.hpp"
#include "twin/server.hpp"

/// A lab whose twin is served in real time from this process, so that a test can ask where things really are.
class ServedLab : public Lab {
 public:
  /// Serves config/rigs/reference.yaml, as edited so far, and writes `served.yaml` for it.
  void serve(const std::vector<std::string>& faults = {}, common::Seconds camera_lag = 0);
  /// Stops serving.
  const twin::Twin& truth();

  /// Writes a suite with these cases for `served.yaml`, and gives the arguments that run it.
  std::vector<std::string> suite(const std::string& cases);

 private:
  std::unique_ptr<twin::Server> server_;
  const twin::Twin* twin_ = nullptr;
  int suites_ = 0;
};
