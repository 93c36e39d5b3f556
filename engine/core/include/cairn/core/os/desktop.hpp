#pragma once

// Workarounds for the desktop's display and sound servers. On a system without those servers they do nothing.
namespace cairn::os {

/// False if the environment rules out a Wayland session.
bool may_have_wayland_session();

/// Whether there is a Wayland compositor that leaves title bars and borders to each program, as GNOME's does.
bool wayland_lacks_decorations();

/// Loads the sound server's libraries. Call it before OpenAL opens a device.
void preload_audio_libraries();

/// Stops the system's sound library from printing errors, on the calling thread only.
void silence_audio_errors_on_this_thread();

} // namespace cairn::os
