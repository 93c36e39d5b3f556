#pragma once

// Stands between the engine and SDL's GPU calls that allocate. It defines them, so only one file of a program may
// include it.
#include <SDL3/SDL_gpu.h>

#include <atomic>
#include <dlfcn.h>

namespace cairn::failing_gpu {

/// Counts those calls. The ones numbered from `first` to `last` fail.
inline std::atomic<long> calls = 0;
inline std::atomic<long> first = 0;
inline std::atomic<long> last = -1;

/// Lets `spared` calls succeed, and fails the next `count`.
inline void fail_after(long spared, long count) {
    first = calls + spared + 1;
    last = calls + spared + count;
}

template <class Made, class... Arguments>
Made* call(const char* name, Arguments... arguments) {
    if (const long number = ++calls; number >= first && number <= last) {
        SDL_SetError("no room in %s", name);
        return nullptr;
    }
    return reinterpret_cast<Made* (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

} // namespace cairn::failing_gpu

// NOLINTBEGIN: the names and signatures are SDL's.
#define CAIRN_FAILING_MAKER(Kind)                                                                                      \
    SDL_GPU##Kind* SDL_CreateGPU##Kind(SDL_GPUDevice* device, const SDL_GPU##Kind##CreateInfo* info) {                 \
        return cairn::failing_gpu::call<SDL_GPU##Kind>(__func__, device, info);                                        \
    }

CAIRN_FAILING_MAKER(Buffer)
CAIRN_FAILING_MAKER(ComputePipeline)
CAIRN_FAILING_MAKER(GraphicsPipeline)
CAIRN_FAILING_MAKER(Sampler)
CAIRN_FAILING_MAKER(Shader)
CAIRN_FAILING_MAKER(Texture)
CAIRN_FAILING_MAKER(TransferBuffer)

SDL_GPUCommandBuffer* SDL_AcquireGPUCommandBuffer(SDL_GPUDevice* device) {
    return cairn::failing_gpu::call<SDL_GPUCommandBuffer>(__func__, device);
}

void* SDL_MapGPUTransferBuffer(SDL_GPUDevice* device, SDL_GPUTransferBuffer* buffer, bool cycle) {
    return cairn::failing_gpu::call<void>(__func__, device, buffer, cycle);
}
// NOLINTEND
