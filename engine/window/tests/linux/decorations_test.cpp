#include <cairn/core/os/desktop.hpp>
#include <cairn/window/subsystem.hpp>

#include <SDL3/SDL_hints.h>
#include <support.hpp>

#include <sys/socket.h>
#include <sys/un.h>
#include <thread>
#include <unistd.h>

namespace cairn {
namespace {

/// Enough of a Wayland compositor to list its interfaces for one client.
class Compositor {
public:
    explicit Compositor(const std::vector<std::string>& interfaces) {
        sockaddr_un address{.sun_family = AF_UNIX};
        (folder_.path() / "wayland").string().copy(static_cast<char*>(address.sun_path), sizeof address.sun_path - 1);
        EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
        listen(socket_, 1);
        setenv("WAYLAND_DISPLAY", (folder_.path() / "wayland").c_str(), 1);
        SDL_SetEnvironmentVariable(SDL_GetEnvironment(), "WAYLAND_DISPLAY", std::getenv("WAYLAND_DISPLAY"), true);
        thread_ = std::thread([this, interfaces] { serve(interfaces); });
    }
    Compositor(const Compositor&) = delete;
    Compositor& operator=(const Compositor&) = delete;
    ~Compositor() {
        shutdown(socket_, SHUT_RDWR);
        thread_.join();
        close(socket_);
    }

private:
    /// A message is a list of 32-bit words: its object, its size with its opcode, and its arguments.
    void serve(const std::vector<std::string>& interfaces) const {
        const int client = accept(socket_, nullptr, nullptr);
        shutdown(socket_, SHUT_RDWR);
        // `get_registry` and `sync`, each of which ends with a new object.
        std::array<std::uint32_t, 6> requests{};
        recv(client, requests.data(), sizeof requests, MSG_WAITALL);
        std::vector<std::uint32_t> events;
        std::uint32_t number = 0;
        for (const std::string& name : interfaces) {
            std::vector<std::uint32_t> words(name.size() / 4 + 1);
            name.copy(reinterpret_cast<char*>(words.data()), name.size());
            const auto size = static_cast<std::uint32_t>(20 + 4 * words.size());
            events.insert(events.end(),
                          {requests[2], size << 16U, ++number, static_cast<std::uint32_t>(name.size() + 1)});
            events.append_range(words);
            events.push_back(1);
        }
        events.insert(events.end(), {requests[5], 12U << 16U, 0});
        send(client, events.data(), 4 * events.size(), MSG_NOSIGNAL);
        recv(client, requests.data(), 1, 0);
        close(client);
    }

    TempFolder folder_;
    int socket_ = socket(AF_UNIX, SOCK_STREAM, 0);
    std::thread thread_;
};

TEST(Decorations, WaylandIsUsedIfTheCompositorDrawsTitleBars) {
    const Compositor kde({"wl_compositor", "zxdg_decoration_manager_v1", "xdg_wm_base"});
    EXPECT_FALSE(os::wayland_lacks_decorations());
}

TEST(Decorations, X11IsPreferredIfTheCompositorDrawsNoTitleBars) {
    const Compositor gnome({"wl_compositor", "xdg_wm_base", "wp_fifo_manager_v1"});
    for (const char* name : {"DISPLAY", "SDL_VIDEO_DRIVER", "SDL_VIDEODRIVER"}) {
        unsetenv(name);
        SDL_UnsetEnvironmentVariable(SDL_GetEnvironment(), name);
    }
    EXPECT_TRUE(contains(error_of(Subsystem::display()), "x11,wayland"));
    SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
}

} // namespace
} // namespace cairn
