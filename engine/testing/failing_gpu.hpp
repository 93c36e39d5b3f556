#pragma once

// Intercepts SDL's GPU calls that allocate, so that a test can make them fail. This header defines those functions, so
// only one file of a program may include it.
#include <SDL3/SDL_gpu.h>

#include <atomic>
#include <dlfcn.h>

namespace cairn::failing_gpu {

/// Counts those calls. The ones numbered from `first` to `last` fail.
inline std::atomic<long> calls = 0;
inline std::atomic<long> first = 0;
inline std::atomic<long> last = -1;

/// Lets `successes` calls succeed, and fails the next `count`.
inline void fail_after(long successes, long count) {
    first = calls + successes + 1;
    last = calls + successes + count;
}

template <class Object, class... Arguments>
Object* call(const char* name, Arguments... arguments) {
    if (const long number = ++calls; number >= first && number <= last) {
        SDL_SetError("no room in %s", name);
        return nullptr;
    }
    return reinterpret_cast<Object* (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

} // namespace cairn::failing_gpu

// NOLINTBEGIN: the names and signatures are SDL's.
#define CAIRN_FAILING_CREATE(Kind)                                                                                     \
    SDL_GPU##Kind* SDL_CreateGPU##Kind(SDL_GPUDevice* device, const SDL_GPU##Kind##CreateInfo* info) {                 \
        return cairn::failing_gpu::call<SDL_GPU##Kind>(__func__, device, info);                                        \
    }

CAIRN_FAILING_CREATE(Buffer)
CAIRN_FAILING_CREATE(ComputePipeline)
CAIRN_FAILING_CREATE(GraphicsPipeline)
CAIRN_FAILING_CREATE(Sampler)
CAIRN_FAILING_CREATE(Shader)
CAIRN_FAILING_CREATE(Texture)
CAIRN_FAILING_CREATE(TransferBuffer)

SDL_GPUCommandBuffer* SDL_AcquireGPUCommandBuffer(SDL_GPUDevice* device) {
    return cairn::failing_gpu::call<SDL_GPUCommandBuffer>(__func__, device);
}

void* SDL_MapGPUTransferBuffer(SDL_GPUDevice* device, SDL_GPUTransferBuffer* buffer, bool cycle) {
    return cairn::failing_gpu::call<void>(__func__, device, buffer, cycle);
}
// NOLINTEND
