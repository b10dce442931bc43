#pragma once

#include <cstdint>

#include "reports/database.hpp"
#include "reports/journal.hpp"

// Which pictures the journal keeps.
namespace reports {

/// Whether the pictures of a run's `ordinal`th passing case are wanted: the first 500, then 100 each time it doubles.
bool pass_is_sampled(int64_t ordinal);

/// What a picture takes of the disk: whole blocks, once in the journal and once under evidence/.
int64_t disk_cost(const Picture& picture);

/// Stores the pictures and attachments of a finished case in the open transaction, and makes room for them.
void store_pictures(Database& database, int64_t serial, const CaseRecord& record, EvidenceLimits limits);

}  // namespace reports
