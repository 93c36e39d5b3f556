#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cairn::gpu {

using Spirv = std::vector<std::uint32_t>;

/// Patches the defaults of the specialization constants. The default that one has in GLSL is its index in `constants`.
Spirv with_constants(std::span<const std::byte> spirv, std::span<const std::uint32_t> constants);

/// Removes the arms of each `if` that the constants rule out. A driver would too, but only after translating and
/// optimising them, which is most of its time for a surface shader. SPIRV-Tools takes longer over it than the driver.
///
/// `code` must be valid, and from glslang. It is returned whole if a loop would lose its way back.
Spirv without_dead_branches(const Spirv& code);

} // namespace cairn::gpu
