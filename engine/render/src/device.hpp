#pragma once

#include "gpu.hpp"

#include <cairn/window/subsystem.hpp>

namespace cairn {

struct Device {
    struct Destroy {
        void operator()(SDL_GPUDevice* device) const { SDL_DestroyGPUDevice(device); }
    };

    Subsystem video;
    std::unique_ptr<SDL_GPUDevice, Destroy> handle;
    /// Shown on by this device. Null if there is none.
    gpu::Owned<SDL_Window, SDL_ReleaseWindowFromGPUDevice> window;
    std::string name;
    /// Whether the processor does the drawing, so that cheaper settings are wise.
    bool software = false;
};

/// A GPU if there is one, else the software driver. Reads `CAIRN_GPU` and `CAIRN_VALIDATE`. `window` may be null.
Result<Device> open_device(SDL_Window* window);

} // namespace cairn
