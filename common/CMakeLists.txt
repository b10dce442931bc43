add_folder_library(common fmt::fmt PCRE2::PCRE2 utf8proc::utf8proc)
