#pragma once

#include <cairn/core/outputs.hpp>
#include <cairn/runner/run.hpp>

namespace cairn {

extern const OutputKind png_kind;
extern const OutputKind stats_kind;
extern const OutputKind recording_kind;

/// Before a run starts, so that no one plays for an hour to have its output refused.
Status check_outputs(const RunOptions& options);

} // namespace cairn
