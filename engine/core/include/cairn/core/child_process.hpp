#pragma once

#include <cairn/core/os/child_process.hpp>

namespace cairn {

using os::ChildProcess;
using os::receive_from_parent;
using os::send_to_parent;

} // namespace cairn
