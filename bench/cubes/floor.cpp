// The cubes scene with no engine: one instanced draw through SDL's GPU API. Usage: bench_cubes_floor FRAMES
#include <SDL3/SDL.h>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <print>
#include <string>
#include <vector>

namespace {

constexpr int cubes = 10000;
constexpr int width = 1280;
constexpr int height = 720;
constexpr SDL_GPUTextureFormat color_format = SDL_GPU_TEXTUREFORMAT_R8G8B8A8_UNORM;
constexpr SDL_GPUTextureFormat depth_format = SDL_GPU_TEXTUREFORMAT_D32_FLOAT;

struct Cube {
    /// A position and a normal for each corner of each face.
    std::array<std::array<glm::vec3, 2>, 24> vertices{};
    std::array<Uint16, 36> indices{};
};

Cube make_cube() {
    Cube cube;
    for (int face = 0; face < 6; ++face) {
        const glm::mat3 axes(face < 3 ? 1.0F : -1.0F);
        const glm::vec3 normal = axes[face % 3];
        const glm::vec3 across = axes[(face + 1) % 3];
        const glm::vec3 up = glm::cross(normal, across);
        const std::array corners{-across - up, across - up, across + up, up - across};
        for (int corner = 0; corner < 4; ++corner) {
            cube.vertices[4 * face + corner] = {(normal + corners[corner]) / 2.0F, normal};
        }
        for (int index = 0; index < 6; ++index) {
            cube.indices[6 * face + index] = 4 * face + std::array{0, 1, 2, 0, 2, 3}[index];
        }
    }
    return cube;
}

/// A GPU if there is one, else the environment's software driver, as Cairn chooses.
SDL_GPUDevice* open_device() {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    SDL_Init(SDL_INIT_VIDEO);
    const SDL_PropertiesID wanted = SDL_CreateProperties();
    SDL_SetBooleanProperty(wanted, SDL_PROP_GPU_DEVICE_CREATE_SHADERS_SPIRV_BOOLEAN, true);
    SDL_SetBooleanProperty(wanted, SDL_PROP_GPU_DEVICE_CREATE_DEBUGMODE_BOOLEAN, false);
    SDL_SetBooleanProperty(wanted, SDL_PROP_GPU_DEVICE_CREATE_VULKAN_REQUIRE_HARDWARE_ACCELERATION_BOOLEAN, true);
    if (SDL_GPUDevice* device = SDL_CreateGPUDeviceWithProperties(wanted)) {
        return device;
    }
    SDL_setenv_unsafe("VK_DRIVER_FILES", CAIRN_BUILD "/share/cairn/vulkan/icd.d/lvp_icd.x86_64.json", 1);
    return SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, nullptr);
}

SDL_GPUShader* load_shader(SDL_GPUDevice* device, const char* file, SDL_GPUShaderStage stage) {
    SDL_GPUShaderCreateInfo info{.entrypoint = "main", .format = SDL_GPU_SHADERFORMAT_SPIRV, .stage = stage};
    info.code = static_cast<const Uint8*>(SDL_LoadFile(file, &info.code_size));
    info.num_uniform_buffers = stage == SDL_GPU_SHADERSTAGE_VERTEX ? 1 : 0;
    return SDL_CreateGPUShader(device, &info);
}

SDL_GPUGraphicsPipeline* make_pipeline(SDL_GPUDevice* device) {
    const SDL_GPUVertexBufferDescription buffer{.pitch = 2 * sizeof(glm::vec3)};
    const std::array<SDL_GPUVertexAttribute, 2> attributes{
        {{0, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, 0}, {1, 0, SDL_GPU_VERTEXELEMENTFORMAT_FLOAT3, sizeof(glm::vec3)}}};
    const SDL_GPUColorTargetDescription target{.format = color_format};
    SDL_GPUGraphicsPipelineCreateInfo info{
        .vertex_shader = load_shader(device, CAIRN_BUILD "/bench/floor.vert", SDL_GPU_SHADERSTAGE_VERTEX),
        .fragment_shader = load_shader(device, CAIRN_BUILD "/bench/floor.frag", SDL_GPU_SHADERSTAGE_FRAGMENT),
        .vertex_input_state = {&buffer, 1, attributes.data(), attributes.size()},
        .target_info = {&target, 1, depth_format, true},
    };
    info.rasterizer_state.cull_mode = SDL_GPU_CULLMODE_BACK;
    info.depth_stencil_state.compare_op = SDL_GPU_COMPAREOP_LESS;
    info.depth_stencil_state.enable_depth_test = info.depth_stencil_state.enable_depth_write = true;
    return SDL_CreateGPUGraphicsPipeline(device, &info);
}

SDL_GPUTexture* make_target(SDL_GPUDevice* device, SDL_GPUTextureFormat format, SDL_GPUTextureUsageFlags usage) {
    const SDL_GPUTextureCreateInfo info{SDL_GPU_TEXTURETYPE_2D, format, usage, width, height, 1, 1};
    return SDL_CreateGPUTexture(device, &info);
}

SDL_GPUBuffer* upload(SDL_GPUDevice* device, const auto& items, SDL_GPUBufferUsageFlags usage) {
    const SDL_GPUBufferCreateInfo info{usage, sizeof items};
    const SDL_GPUTransferBufferCreateInfo staging{SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD, sizeof items};
    const SDL_GPUTransferBufferLocation from{SDL_CreateGPUTransferBuffer(device, &staging)};
    const SDL_GPUBufferRegion to{SDL_CreateGPUBuffer(device, &info), 0, sizeof items};
    SDL_memcpy(SDL_MapGPUTransferBuffer(device, from.transfer_buffer, false), items.data(), sizeof items);
    SDL_UnmapGPUTransferBuffer(device, from.transfer_buffer);
    SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(device);
    SDL_GPUCopyPass* pass = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUBuffer(pass, &from, &to, false);
    SDL_EndGPUCopyPass(pass);
    SDL_SubmitGPUCommandBuffer(commands);
    return to.buffer;
}

} // namespace

int main(int argc, char** argv) try {
    SDL_GPUDevice* device = argc == 2 ? open_device() : nullptr;
    SDL_GPUGraphicsPipeline* pipeline = device != nullptr ? make_pipeline(device) : nullptr;
    if (pipeline == nullptr) {
        std::println(stderr, "usage: bench_cubes_floor FRAMES\n{}", SDL_GetError());
        return 1;
    }
    const Cube cube = make_cube();
    const SDL_GPUBufferBinding vertices{upload(device, cube.vertices, SDL_GPU_BUFFERUSAGE_VERTEX)};
    const SDL_GPUBufferBinding indices{upload(device, cube.indices, SDL_GPU_BUFFERUSAGE_INDEX)};
    const SDL_GPUColorTargetInfo color{.texture = make_target(device, color_format, SDL_GPU_TEXTUREUSAGE_COLOR_TARGET),
                                       .load_op = SDL_GPU_LOADOP_CLEAR};
    const SDL_GPUDepthStencilTargetInfo depth{
        make_target(device, depth_format, SDL_GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET), 1, SDL_GPU_LOADOP_CLEAR,
        SDL_GPU_STOREOP_DONT_CARE};
    const glm::mat4 to_picture = glm::perspectiveZO(glm::radians(60.0F), 16.0F / 9, 0.1F, 500.0F) *
                                 glm::lookAt(glm::vec3(0, 110, 130), glm::vec3(0), glm::vec3(0, 1, 0));

    std::vector<double> milliseconds(std::max(std::stoi(argv[1]), 1));
    for (double& taken : milliseconds) {
        const auto start = std::chrono::steady_clock::now();
        SDL_GPUCommandBuffer* commands = SDL_AcquireGPUCommandBuffer(device);
        SDL_PushGPUVertexUniformData(commands, 0, &to_picture, sizeof to_picture);
        SDL_GPURenderPass* pass = SDL_BeginGPURenderPass(commands, &color, 1, &depth);
        SDL_BindGPUGraphicsPipeline(pass, pipeline);
        SDL_BindGPUVertexBuffers(pass, 0, &vertices, 1);
        SDL_BindGPUIndexBuffer(pass, &indices, SDL_GPU_INDEXELEMENTSIZE_16BIT);
        SDL_DrawGPUIndexedPrimitives(pass, cube.indices.size(), cubes, 0, 0, 0);
        SDL_EndGPURenderPass(pass);
        SDL_GPUFence* fence = SDL_SubmitGPUCommandBufferAndAcquireFence(commands);
        SDL_WaitForGPUFences(device, true, &fence, 1);
        SDL_ReleaseGPUFence(device, fence);
        taken = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(milliseconds);
    std::println("milliseconds {}\nchecksum {}", milliseconds[milliseconds.size() / 2],
                 cubes * cube.indices.size() / 3);
} catch (const std::exception&) {
    return 1;
}
