#pragma once

#include "resources.hpp"

#include <cairn/window/subsystem.hpp>

namespace cairn {

struct Device {
    struct Destroy {
        void operator()(SDL_GPUDevice* device) const { SDL_DestroyGPUDevice(device); }
    };

    Subsystem video;
    std::unique_ptr<SDL_GPUDevice, Destroy> handle;
    /// The window that this device has claimed. Null if there is none.
    gpu::Owned<SDL_Window, SDL_ReleaseWindowFromGPUDevice> window;
    std::string name;
    /// Whether it is the software driver, which gets cheaper default settings.
    bool software = false;
};

/// Opens a GPU, or the software driver if there is none. Reads `CAIRN_GPU` and `CAIRN_VALIDATE`. `window` may be null.
Result<Device> open_device(SDL_Window* window);

} // namespace cairn
