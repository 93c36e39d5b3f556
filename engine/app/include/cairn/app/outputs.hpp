#pragma once

#include <cairn/app/run.hpp>
#include <cairn/core/outputs.hpp>

namespace cairn {

extern const OutputKind png_kind;
extern const OutputKind stats_kind;
extern const OutputKind recording_kind;

/// Before a run starts, so that no one plays for an hour to have its output refused.
Status check_outputs(const RunOptions& options);

} // namespace cairn
