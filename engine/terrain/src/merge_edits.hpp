#pragma once

#include <cairn/terrain/height_field.hpp>

namespace cairn {

/// The edits that `played` would be had they begun from `fresh`, and not from `old`: each sample that play left alone
/// takes its new value. All three are of `map`.
std::shared_ptr<const HeightEdits> merge_edits(const Heightmap& map, const HeightEdits& old, const HeightEdits& played,
                                               const HeightEdits& fresh);

} // namespace cairn
