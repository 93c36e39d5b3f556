#include "decorations.hpp"

#include <SDL3/SDL_loadso.h>
#include <SDL3/SDL_stdinc.h>
#include <wayland-client.h>

#include <memory>
#include <string_view>

namespace cairn {
namespace {

void on_global(void* found, wl_registry* /*registry*/, std::uint32_t /*id*/, const char* name,
               std::uint32_t /*version*/) {
    *static_cast<bool*>(found) |= std::string_view(name) == "zxdg_decoration_manager_v1";
}

void on_global_removed(void* /*found*/, wl_registry* /*registry*/, std::uint32_t /*id*/) {}

/// Wayland's library is the machine's own, if it has one, so it is opened as SDL opens it.
struct Client {
    template <class Symbol>
    Symbol* find(const char* name) {
        auto* symbol = library ? reinterpret_cast<Symbol*>(SDL_LoadFunction(library.get(), name)) : nullptr;
        is_whole = is_whole && symbol != nullptr;
        return symbol;
    }

    std::unique_ptr<SDL_SharedObject, void (*)(SDL_SharedObject*)> library{SDL_LoadObject("libwayland-client.so.0"),
                                                                           SDL_UnloadObject};
    bool is_whole = true;
    decltype(&wl_display_connect) connect = find<decltype(wl_display_connect)>("wl_display_connect");
    decltype(&wl_display_disconnect) disconnect = find<decltype(wl_display_disconnect)>("wl_display_disconnect");
    decltype(&wl_display_roundtrip) roundtrip = find<decltype(wl_display_roundtrip)>("wl_display_roundtrip");
    decltype(&wl_proxy_marshal_constructor) construct =
        find<decltype(wl_proxy_marshal_constructor)>("wl_proxy_marshal_constructor");
    decltype(&wl_proxy_add_listener) listen = find<decltype(wl_proxy_add_listener)>("wl_proxy_add_listener");
    decltype(&wl_proxy_destroy) destroy = find<decltype(wl_proxy_destroy)>("wl_proxy_destroy");
    const wl_interface* registry = find<const wl_interface>("wl_registry_interface");
};

} // namespace

bool wayland_lacks_decorations() {
    // A socket that is handed down can be connected to only once, and that is for SDL.
    if (SDL_getenv("WAYLAND_SOCKET") != nullptr) {
        return false;
    }
    const Client client;
    wl_display* display = client.is_whole ? client.connect(nullptr) : nullptr;
    if (display == nullptr) {
        return false;
    }
    bool found = false;
    wl_registry_listener listener{on_global, on_global_removed};
    if (wl_proxy* registry =
            client.construct(reinterpret_cast<wl_proxy*>(display), WL_DISPLAY_GET_REGISTRY, client.registry, nullptr)) {
        client.listen(registry, reinterpret_cast<void (**)()>(&listener), &found);
        client.roundtrip(display);
        client.destroy(registry);
    }
    client.disconnect(display);
    return !found;
}

} // namespace cairn
