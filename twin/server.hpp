#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "twin/twin.hpp"

namespace twin {

struct ServerOptions {
  std::filesystem::path folder;    // Gets the symlinks `gantry`, `feeders` and `device-NAME`. It is made if missing.
  uint16_t port = 0;               // For the cameras, on 127.0.0.1. With 0 the system picks one.
  common::Seconds camera_lag = 0;  // Holds each frame back, as a buffering camera does.
};

/// Serves a twin in real time, on a thread of its own: the boards on ptys, and the cameras as MJPEG over HTTP.
/// The twin's time zero is the moment of construction.
class Server {
 public:
  struct Addresses {
    std::filesystem::path gantry;
    std::filesystem::path feeders;
    std::string carriage_camera;
    std::map<std::string, std::string> fixed_cameras;  // By terminal.
    /// By device, and then by the key that takes the address in a rig file: `port`, or `app` and `hmi`.
    std::map<std::string, std::map<std::string, std::string>> devices;
  };

  /// `twin` must be fresh. Throws std::runtime_error if the folder or the port cannot be had.
  Server(std::unique_ptr<Twin> twin, const ServerOptions& options);
  ~Server();

  const Addresses& addresses() const;
  /// From any thread. At most 0.1 s old, and final after `stop`.
  Counters counters() const;
  /// Closes everything and removes the symlinks. Throws what ended the serving early, if anything did.
  void stop();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace twin
