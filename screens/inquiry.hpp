#pragma once

#include "screens/locator.hpp"

namespace screens {

/// What to find in one frame. The answers come in this order.
struct Inquiry {
  std::vector<Locator> locators;
  bool digits = false;  // A keypad's ten, from 0. All are always asked for, so that no request spells a PIN.

  bool empty() const { return locators.empty() && !digits; }
};

}  // namespace screens
