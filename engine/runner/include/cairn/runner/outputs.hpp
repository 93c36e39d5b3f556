#pragma once

#include <cairn/core/outputs.hpp>
#include <cairn/runner/run.hpp>

namespace cairn {

extern const OutputKind png_kind;
extern const OutputKind stats_kind;
extern const OutputKind recording_kind;

/// Checks a run's output paths before it starts, so that a long run does not end in a refused write.
Status check_outputs(const RunOptions& options);

} // namespace cairn
