#include "scene_pass.hpp"

#include <utility>

namespace cairn {
namespace {

/// `Frame` in shaders/frame.glsl, by the rules of std140.
struct FrameUniforms {
    glm::vec3 ambient;
    float exposure;
    glm::vec3 to_sun;
    std::int32_t tonemap;
    glm::vec3 sun_color;
    std::int32_t light_count;
    glm::vec3 camera_forward;
    std::uint32_t orthographic;
    glm::mat3x4 scene_to_sun;
    std::array<glm::vec4, cascade_count> cascade_cubes;
    glm::vec4 cascade_fades;
    glm::vec4 cascade_ends;
    float cascade_resolution;
};

FrameUniforms frame_uniforms(const Scene& scene, int shadow_resolution) {
    FrameUniforms frame{
        .ambient = rgb_of(scene.lighting.environment.ambient),
        .exposure = static_cast<float>(scene.camera.exposure),
        .to_sun = scene.lighting.sun.toward,
        .tonemap = std::to_underlying(scene.camera.tonemap),
        .sun_color = scene.lighting.sun.color,
        .light_count = static_cast<std::int32_t>(scene.lighting.listed.size()),
        .camera_forward = scene.frustum.forward(),
        .orthographic = scene.frustum.orthographic(),
    };
    if (scene.cascades) {
        frame.scene_to_sun = glm::mat3x4(glm::mat3(scene.cascades->scene_to_sun));
        frame.cascade_resolution = static_cast<float>(shadow_resolution);
        for (int index = 0; index < cascade_count; ++index) {
            const Cascade& cascade = scene.cascades->slices[index];
            frame.cascade_cubes[index] = glm::vec4(cascade.centre, 1 / cascade.side);
            frame.cascade_fades[index] = static_cast<float>(cascade.fade);
            frame.cascade_ends[index] = static_cast<float>(cascade.end);
        }
    }
    return frame;
}

unsigned features_of(const Scene& scene, const Draw& draw) {
    const bool only_sun = !scene.cascades && scene.lighting.listed.empty();
    const bool unlit = draw.batch->look.shading == Shading::unlit;
    return (draw.batch->look.texture ? feature::textured : 0) | (draw.matte ? 0 : feature::full_material) |
           (only_sun || unlit ? 0 : feature::full_lighting);
}

SDL_GPUSamplerCreateInfo texture_sampling(bool anisotropic) {
    return {
        .min_filter = SDL_GPU_FILTER_LINEAR,
        .mag_filter = SDL_GPU_FILTER_LINEAR,
        .mipmap_mode = SDL_GPU_SAMPLERMIPMAPMODE_LINEAR,
        .address_mode_u = SDL_GPU_SAMPLERADDRESSMODE_REPEAT,
        .address_mode_v = SDL_GPU_SAMPLERADDRESSMODE_REPEAT,
        .max_anisotropy = 16,
        .max_lod = 1000,
        .enable_anisotropy = anisotropic,
    };
}

constexpr SDL_GPUSamplerCreateInfo shadow_sampling{
    .min_filter = SDL_GPU_FILTER_LINEAR,
    .mag_filter = SDL_GPU_FILTER_LINEAR,
    .address_mode_u = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
    .address_mode_v = SDL_GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE,
    .compare_op = SDL_GPU_COMPAREOP_GREATER_OR_EQUAL,
    .enable_compare = true,
};

void set_viewpoint(SDL_GPUCommandBuffer* commands, const glm::mat4& to_clip) {
    SDL_PushGPUVertexUniformData(commands, 0, &to_clip, sizeof to_clip);
}

} // namespace

Status ScenePass::create(const Device& device, const PictureFormat& format) {
    device_ = device.handle.get();
    shadow_resolution_ = device.software ? 1024 : 2048;
    CAIRN_TRY(gpu::keep(pipelines_, make_mesh_pipelines(device_, format)));
    CAIRN_TRY(gpu::keep(texture_sampler_, gpu::make_sampler(device_, texture_sampling(!device.software))));
    CAIRN_TRY(gpu::keep(shadow_sampler_, gpu::make_sampler(device_, shadow_sampling)));
    return make_shadow_atlas(1);
}

Status ScenePass::draw(SDL_GPUCommandBuffer* commands, World* world, const Picture& picture, FrameCounts& counts) {
    assets_.release_unused();
    if (world == nullptr) {
        SDL_EndGPURenderPass(begin_clearing_pass(commands, picture, Environment().background));
        return {};
    }
    gather_scene(*world, picture.size, shadow_resolution_, scene_);
    CAIRN_TRY(upload(commands));
    if (scene_.cascades) {
        draw_shadows(commands, counts);
    }
    draw_surfaces(commands, picture, counts);
    return {};
}

Status ScenePass::make_shadow_atlas(int side) {
    const gpu::TextureOptions options{
        .size = glm::ivec2(side),
        .format = shadow_format,
        .usage = SDL_GPU_TEXTUREUSAGE_SAMPLER | SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET,
    };
    CAIRN_TRY(gpu::keep(shadow_atlas_, gpu::make_texture(device_, options)));
    shadow_atlas_side_ = side;
    return {};
}

/// Does all that can fail, so that no pass has to be abandoned half way.
Status ScenePass::upload(SDL_GPUCommandBuffer* commands) {
    // Also what is out of view, so that turning the camera never waits for an upload.
    for (const Batch* batch : scene_.batches) {
        CAIRN_TRY(assets_.mesh(device_, batch->look.mesh, batch->mirrored));
        if (batch->look.texture) {
            CAIRN_TRY(assets_.color_texture(device_, batch->look.texture));
        }
    }
    if (scene_.cascades && shadow_atlas_side_ < 2 * shadow_resolution_) {
        CAIRN_TRY(make_shadow_atlas(2 * shadow_resolution_));
    }
    CAIRN_TRY(instances_.write(device_, commands, std::as_bytes(std::span(scene_.instances))));
    return lights_.write(device_, commands, std::as_bytes(std::span(scene_.lighting.listed)));
}

void ScenePass::draw_shadows(SDL_GPUCommandBuffer* commands, FrameCounts& counts) {
    const SDL_GPUDepthStencilTargetInfo atlas{
        .texture = shadow_atlas_.get(),
        .clear_depth = 0,
        .load_op = SDL_GPU_LOADOP_CLEAR,
        .store_op = SDL_GPU_STOREOP_STORE,
        .stencil_load_op = SDL_GPU_LOADOP_DONT_CARE,
        .stencil_store_op = SDL_GPU_STOREOP_DONT_CARE,
    };
    const Recording recording{commands, SDL_BeginGPURenderPass(commands, nullptr, 0, &atlas), counts};
    SDL_BindGPUGraphicsPipeline(recording.pass, pipelines_.shadow.get());
    for (int index = 0; index < cascade_count; ++index) {
        const SDL_Rect tile{(index & 1) * shadow_resolution_, (index >> 1) * shadow_resolution_, shadow_resolution_,
                            shadow_resolution_};
        const glm::vec4 area(tile.x, tile.y, tile.w, tile.h);
        const SDL_GPUViewport viewport{area[0], area[1], area[2], area[3], 0, 1};
        SDL_SetGPUViewport(recording.pass, &viewport);
        SDL_SetGPUScissor(recording.pass, &tile);
        set_viewpoint(commands, scene_.cascades->slices[index].scene_to_clip);
        for (const Draw& draw : scene_.casters[index]) {
            draw_instances(recording, draw);
        }
    }
    SDL_EndGPURenderPass(recording.pass);
}

void ScenePass::draw_surfaces(SDL_GPUCommandBuffer* commands, const Picture& picture, FrameCounts& counts) {
    const FrameUniforms frame = frame_uniforms(scene_, shadow_resolution_);
    SDL_PushGPUFragmentUniformData(commands, 0, &frame, sizeof frame);
    set_viewpoint(commands, scene_to_clip(scene_.frustum));

    const Color& background = scene_.lighting.environment.background;
    const Recording recording{commands, begin_clearing_pass(commands, picture, background), counts};
    for (const Draw& draw : scene_.visible) {
        bind_surface(recording, draw);
        draw_instances(recording, draw);
    }
    SDL_EndGPURenderPass(recording.pass);
}

void ScenePass::bind_surface(const Recording& recording, const Draw& draw) {
    const Batch::Look& model = draw.batch->look;
    const unsigned features = features_of(scene_, draw);
    SDL_BindGPUGraphicsPipeline(recording.pass, pipelines_.surface[features].get());

    Uint32 sampler_slot = 0;
    if ((features & feature::full_lighting) != 0) {
        const SDL_GPUTextureSamplerBinding shadows{shadow_atlas_.get(), shadow_sampler_.get()};
        SDL_BindGPUFragmentSamplers(recording.pass, sampler_slot++, &shadows, 1);
        SDL_GPUBuffer* const lights = lights_.buffer();
        SDL_BindGPUFragmentStorageBuffers(recording.pass, 0, &lights, 1);
    }
    if ((features & feature::textured) != 0) {
        const SDL_GPUTextureSamplerBinding base{*assets_.color_texture(device_, model.texture), texture_sampler_.get()};
        SDL_BindGPUFragmentSamplers(recording.pass, sampler_slot, &base, 1);
    }
    if ((features & feature::full_material) != 0) {
        const std::int32_t shading = std::to_underlying(model.shading);
        SDL_PushGPUFragmentUniformData(recording.commands, 1, &shading, sizeof shading);
    }
}

void ScenePass::draw_instances(const Recording& recording, const Draw& draw) {
    const MeshBuffers mesh = *assets_.mesh(device_, draw.batch->look.mesh, draw.batch->mirrored);
    const std::array<SDL_GPUBufferBinding, 2> vertices{{{mesh.vertices}, {instances_.buffer()}}};
    const SDL_GPUBufferBinding indices{mesh.indices};
    SDL_BindGPUVertexBuffers(recording.pass, 0, vertices.data(), vertices.size());
    SDL_BindGPUIndexBuffer(recording.pass, &indices, SDL_GPU_INDEXELEMENTSIZE_32BIT);
    SDL_DrawGPUIndexedPrimitives(recording.pass, mesh.index_count, draw.instance_count, 0, 0, draw.first_instance);

    ++recording.counts.draw_calls;
    recording.counts.triangles += std::int64_t{mesh.index_count / 3} * draw.instance_count;
}

} // namespace cairn
