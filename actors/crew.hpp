#pragma once

#include <map>
#include <vector>

#include "actors/spawn.hpp"

namespace actors {

/// The actors that the scheduler supervises.
class Crew {
 public:
  /// Without `uses_rig`, only the devices under test are touched.
  void start(SchedulerActor::pointer scheduler, const Context& context, bool uses_rig);
  /// Replaces the device actor that has ended. False if it was no device's, or has ended too often.
  bool restart(const caf::actor_addr& ended);
  void dismiss();

  JournalActor journal;
  GantryActor gantry;
  FeederBoardActor feeder_board;
  SimulatorActor simulators;         // Only if a case needs it.
  std::vector<RunnerActor> runners;  // By lane.

 private:
  void fill_vacancies();
  template <class Visit>
  void for_each_device(Visit&& visit);

  SchedulerActor::pointer scheduler_ = nullptr;
  const Context* context_ = nullptr;
  std::shared_ptr<protocols::GrblDriver> grbl_;
  std::vector<FeederActor> feeders_;            // By lane.
  std::map<std::string, CameraActor> cameras_;  // By terminal; the carriage's has no name.
  std::vector<OcrActor> readers_;
  std::map<const language::Device*, DutActor> under_test_;
  Seconds last_restart_ = 0;
  int recent_restarts_ = 0;
};

}  // namespace actors
