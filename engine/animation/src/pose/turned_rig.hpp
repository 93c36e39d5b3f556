#pragma once

#include "rig.hpp"

namespace cairn {

/// The nodes of `owner` with only this clip, as if it had been imported with the `front` and `up` that make them match
/// the rig's. Nothing if they match best as they are, or if the two are different rigs.
std::optional<ModelData> turned_to_match(const Rig& rig, const ModelData& owner, const ModelData::Clip& clip);

} // namespace cairn
