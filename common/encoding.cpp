#include "common/encoding.hpp"

#include <iconv.h>

#include <cstdint>

namespace common {

std::optional<Decoded> to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string text(bytes.size() * 4, '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  return Decoded{text.substr(0, text.size() - room), unread == 0};
}

}  // namespace common
