#include "culler.hpp"

#include "frame/pass.hpp"

namespace cairn {
namespace {

constexpr std::size_t max_views = 16;
constexpr SDL_GPUTextureFormat depths_format = SDL_GPU_TEXTUREFORMAT_R32_FLOAT;

/// In std140 layout.
struct CullUniforms {
    glm::mat4 scene_to_clip;
    glm::vec3 camera_high;
    CullPhase phase;
    glm::vec3 camera_low;
    std::uint32_t frame_number;
    glm::vec2 depth_size;
    std::uint32_t link_count;
    std::uint32_t cells_in_view;
    std::uint32_t command_count;
    std::uint32_t view_count;
    std::uint32_t counter;
    std::uint32_t fades;
    glm::vec2 sample_grid;
    glm::vec2 pixel_width;
    std::array<CullView, max_views> views;
    std::array<PageMask, cascade_count> pages;
};

CullView camera_view(const Scene& scene) {
    return {.planes = scene.planes, .allowed_error = {scene.allowed_error, 0, 0}};
}

} // namespace

Status Culler::create(SDL_GPUDevice* device) {
    CAIRN_TRY(zero_.create(device, "zero.comp", {.outputs = 1}));
    CAIRN_TRY(cull_.create(device, "cull.comp", {.textures = 3, .inputs = 4, .outputs = 4}));
    CAIRN_TRY(write_entries_.create(device, "write_entries.comp", {.inputs = 6, .outputs = 1}));
    CAIRN_TRY(write_commands_.create(device, "write_commands.comp", {.inputs = 3, .outputs = 2}));
    CAIRN_TRY(farthest_depth_.create(device, {"farthest_depth.frag", {1, 0, 1}, depths_format}));
    for (gpu::Texture& placeholder : no_depths_) {
        CAIRN_TRY(gpu::assign(
            placeholder, gpu::make_texture(device, {.format = depths_format, .usage = gpu::computed_color_target})));
    }
    return {};
}

std::size_t Culler::max_shadow_views(const ViewFrame& frame) {
    // A list has room for every instance in every view.
    constexpr std::size_t max_entries = 4U << 20U;
    return std::clamp<std::size_t>(max_entries / (frame.meshes.table.instances().size() + 1), 1, max_views);
}

Result<const DrawList*> Culler::cull_shadows(ViewFrame& frame, std::span<const CullView> views,
                                             const std::array<PageMask, cascade_count>& pages) {
    CAIRN_TRY(run(frame, {CullPhase::shadows, views, pages}, shadow_list_));
    return &shadow_list_;
}

Status Culler::cull_camera(ViewFrame& frame) {
    const CullView view = camera_view(frame.scene);
    camera_list_count_ = 1;
    return run(frame, {frame.culls_hidden ? CullPhase::first : CullPhase::only, {&view, 1}}, camera_lists_[0]);
}

Status Culler::cull_camera_by_depth(ViewFrame& frame, SDL_GPUTexture* depth) {
    const CullView view = camera_view(frame.scene);
    Job job{CullPhase::second, {&view, 1}};
    glm::ivec2 size = frame.scene.size;
    for (std::size_t index = 0; index < job.depths.size(); ++index) {
        const int side = index == 0 ? 8 : 4;
        size = (size + side - 1) / side;
        const Result<TargetPool::Texture> smaller =
            frame.pool.acquire("farthest depths", {size, depths_format, gpu::computed_color_target}, index);
        CAIRN_TRY(smaller);
        gpu::push_fragment_uniforms(frame.commands, 0, side);
        farthest_depth_.run(frame.commands, {smaller->texture}, {frame.context.binding_unfiltered(depth)});
        depth = job.depths.at(index) = smaller->texture;
    }
    camera_list_count_ = 2;
    return run(frame, job, camera_lists_[1]);
}

void Culler::zero(SDL_GPUCommandBuffer* commands, SDL_GPUBuffer* buffer, std::size_t words) const {
    zero_.run(commands, {.outputs = {buffer}}, static_cast<std::uint32_t>(words),
              glm::uvec2(std::min(ComputePass::groups_for(words), 1024U), 1));
}

Status Culler::run(ViewFrame& frame, Job job, DrawList& list) {
    constexpr std::size_t word = sizeof(std::uint32_t);
    SDL_GPUDevice* device = frame.context.device;
    const GpuScene& meshes = frame.meshes;
    const DrawLayout& layout = meshes.layout;
    const auto view_count = static_cast<std::uint32_t>(job.views.size());
    const std::size_t cell_count = std::size_t{layout.cell_count} * view_count;
    const std::size_t sum_count = cell_count / 15 + 8;
    // For a camera, an instance that is fading is in two draws.
    const std::size_t copies = job.phase == CullPhase::shadows ? view_count : 2;
    CAIRN_TRY(cells_.reserve(device, cell_count * word));
    CAIRN_TRY(sums_.reserve(device, sum_count * word));
    CAIRN_TRY(
        list.entries.reserve(device, copies * layout.links.size() * InstanceTable::chunk_size * sizeof(DrawEntry)));
    CAIRN_TRY(
        list.draws.reserve(device, view_count * layout.commands.size() * sizeof(SDL_GPUIndexedIndirectDrawCommand)));
    gpu::ScratchBuffer& states = frame.history.cull_states;
    const Result<bool> has_new_states =
        states.reserve(device, meshes.table.chunks().size() * (InstanceTable::chunk_size + 1) * word);
    CAIRN_TRY(has_new_states);
    if (*has_new_states) {
        zero(frame.commands, states.buffer(), states.capacity() / word);
    }
    if (counters.is_unused()) {
        zero(frame.commands, counters.buffer(), std::size_t{4} * CullCounters::capacity);
    }
    zero(frame.commands, sums_.buffer(), sum_count);

    list.counter = counters.take(job.phase != CullPhase::shadows ? frame.history.occlusion : nullptr,
                                 job.phase == CullPhase::second);
    CullUniforms uniforms{
        .scene_to_clip = frame.scene_to_clip,
        .camera_high = frame.scene.view.position,
        .phase = job.phase,
        .camera_low = float_residual(frame.scene.view.position),
        .frame_number = frame.clock.number,
        .depth_size = frame.scene.size,
        .link_count = static_cast<std::uint32_t>(layout.links.size()),
        .cells_in_view = layout.cell_count,
        .command_count = static_cast<std::uint32_t>(layout.commands.size()),
        .view_count = view_count,
        .counter = list.counter,
        .fades = !frame.is_cut && !frame.clock.settles,
        // Each of four samples has its own column and row.
        .sample_grid = frame.scene.size * (frame.context.format.samples == SDL_GPU_SAMPLECOUNT_1 ? 1 : 4),
        .pixel_width = frame.uniforms.pixel_width,
        .pages = job.pages,
    };
    std::ranges::copy(job.views, uniforms.views.begin());
    if (job.phase != CullPhase::second) {
        std::ranges::transform(no_depths_, job.depths.begin(), &gpu::Texture::get);
    }
    const GpuScene::CullBuffers buffers = meshes.cull_buffers();
    const glm::uvec2 chunk_groups(ComputePass::groups_for(layout.links.size()), view_count);
    cull_.run(frame.commands,
              {job.depths,
               {buffers.links, buffers.batches, buffers.chunks, buffers.bounds},
               {cells_.buffer(), sums_.buffer(), states.buffer(), counters.buffer()}},
              uniforms, chunk_groups);
    write_entries_.run(
        frame.commands,
        {.inputs = {buffers.links, buffers.batches, buffers.bounds, cells_.buffer(), sums_.buffer(), states.buffer()},
         .outputs = {list.entries.buffer()}},
        uniforms, chunk_groups);
    write_commands_.run(frame.commands,
                        {.inputs = {buffers.commands, cells_.buffer(), sums_.buffer()},
                         .outputs = {list.draws.buffer(), counters.buffer()}},
                        uniforms, glm::uvec2(ComputePass::groups_for(layout.commands.size()), view_count));
    return {};
}

} // namespace cairn
