#pragma once

#include <functional>
#include <map>
#include <memory>

#include "execution/dispatcher.hpp"
#include "execution/elsewhere.hpp"
#include "execution/order_desk.hpp"
#include "execution/run_job.hpp"
#include "protocols/frame_source.hpp"
#include "protocols/link.hpp"
#include "reports/card_ledger.hpp"
#include "reports/journal.hpp"

namespace actors {

using common::Seconds;

/// The rig's transports. Nothing above them knows whether they lead to hardware or to the twin.
struct Transports {
  std::shared_ptr<protocols::Link> gantry;
  std::shared_ptr<protocols::Link> feeders;
  std::shared_ptr<protocols::FrameSource> carriage_camera;
  std::map<std::string, std::shared_ptr<protocols::FrameSource>> fixed_cameras;  // By terminal.
  std::map<std::string, std::vector<std::shared_ptr<protocols::Link>>> devices;  // By name, in the order of its ports.
};

/// A world that moves only when told. With one, the run keeps a virtual clock and a single thread.
struct VirtualWorld {
  std::function<Seconds()> next_event;
  std::function<void(Seconds)> advance_to;
};

/// One of the rigs that share a run.
struct NodeStatus {
  std::string name;
  std::string address;
  std::string state;  // For people, such as "connected" or "lost".
  std::vector<std::string> terminals;
  bool up = true;  // It can take cases.
};

/// How far a run on many rigs has come.
struct LabProgress {
  struct Queued {
    std::string name;
    std::string terminal;  // If only one can run it.
    int64_t round = 1;
  };

  bool simulated = false;
  std::optional<int64_t> total;  // It grows when a node joins.
  int64_t taken = 0;
  std::vector<Queued> next;
};

/// Told of results only once they are durable. Called by one thread at a time.
class RunObserver {
 public:
  virtual ~RunObserver() = default;
  virtual void case_began(const reports::CaseRecord& record, Seconds now) = 0;
  virtual void step_began(const std::string& terminal, const std::string& text, Seconds now) = 0;
  virtual void case_finished(const reports::CaseRecord& record, Seconds now) = 0;
  virtual void rig_event(const reports::RigEvent& event) = 0;
  virtual void gantry_worked(const reports::GantrySpan& /*span*/) {}
  virtual void lab_progressed(const LabProgress& /*progress*/) {}
  virtual void nodes_changed(const std::vector<NodeStatus>& /*nodes*/) {}
};

/// Told what the gantry does and the cameras see, on any thread. Nothing is masked yet, and no call may take long.
class RigWatcher {
 public:
  virtual ~RigWatcher() = default;
  virtual void gantry_moves(const planning::GantryJob& job, const planning::PlannedJob& planned, Seconds now) = 0;
  virtual void gantry_rests(common::Vec3 position, Seconds now) = 0;
  virtual void gantry_lost() = 0;
  /// The lane's `memory` knows which secrets may still be on that screen.
  virtual void frame_taken(const language::Terminal& terminal, const execution::Frame& frame,
                           const execution::LaneMemory& memory) = 0;
};

struct RunSetup {
  const execution::RunPlan& plan;
  reports::Journal* journal = nullptr;  // Null on a node, whose observer must make each result durable.
  reports::CardLedger& ledger;
  RunObserver& observer;
  execution::RunLimits limits;
  execution::StartingState starting_state;
  Seconds start_time = 0;  // Rig time goes on from here after a resume.
  Transports transports;
  std::optional<VirtualWorld> world;
  std::function<std::map<std::string, int64_t>()> twin_counters;
  std::function<bool()> interrupted;
  std::function<bool()> paused = [] { return false; };  // No case starts while it holds. Asked on any thread.
  RigWatcher* watcher = nullptr;
  execution::Operator operate;
  int workers = 0;                       // For simulating controllers. 0 gives one for each core.
  execution::OrderDesk* desk = nullptr;  // On a node: where its cases come from.
  reports::Journal* progress = nullptr;  // On a node: where long steps may keep their progress.
  execution::Elsewhere* elsewhere = nullptr;
};

struct RunEnd {
  bool interrupted = false;
  bool gantry_used = false;
  bool parked = false;
  Seconds rig_seconds = 0;
  std::string failure;  // Why results could no longer be stored.
};

/// Runs the plan to its end, and leaves the tool lifted and the cards out.
RunEnd run(const RunSetup& setup);

/// A card's name in the ledger, which several rigs may share.
std::string ledger_name(const language::Rig& rig, const language::Card& card);

}  // namespace actors
