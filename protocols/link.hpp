#pragma once

#include <functional>
#include <string>

namespace protocols {

/// What a link reports. The calls come in order, on any thread.
struct LinkListener {
  std::function<void()> opened;
  std::function<void(std::string bytes)> received;
  std::function<void(std::string cause)> closed;  // The link was lost, or could not be opened.
};

/// A stream of bytes to a device. Constructing one opens nothing, and no call blocks.
class Link {
 public:
  virtual ~Link() = default;

  /// Answers with `opened` or `closed`. After `closed` it may be called again.
  virtual void open(LinkListener listener) = 0;

  /// Bytes written to a closed link are dropped.
  virtual void write(std::string bytes) = 0;

  /// Does not report `closed`.
  virtual void close() = 0;
};

}  // namespace protocols
