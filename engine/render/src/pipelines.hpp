#pragma once

#include "picture.hpp"

#include <array>

namespace cairn {

/// What a variant of the surface shaders can do. shaders/features.glsl explains each.
namespace feature {
inline constexpr unsigned textured = 1;
inline constexpr unsigned full_material = 2;
inline constexpr unsigned full_lighting = 4;
inline constexpr unsigned combinations = 8;
} // namespace feature

/// The one depth format that SDL promises can be sampled. A cascade's depth is linear, so it is enough.
inline constexpr SDL_GPUTextureFormat shadow_format = SDL_GPU_TEXTUREFORMAT_D16_UNORM;

/// Every pipeline that draws meshes. They read `Vertex` from vertex buffer 0 and `Instance` from buffer 1.
struct MeshPipelines {
    /// By their features.
    std::array<gpu::Pipeline, feature::combinations> surface;
    gpu::Pipeline shadow;
};

Result<MeshPipelines> make_mesh_pipelines(SDL_GPUDevice* device, const PictureFormat& format);

} // namespace cairn
