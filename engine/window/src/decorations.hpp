#pragma once

namespace cairn {

/// Whether there is a Wayland compositor that leaves title bars and borders to each program, as GNOME's does.
bool wayland_lacks_decorations();

} // namespace cairn
