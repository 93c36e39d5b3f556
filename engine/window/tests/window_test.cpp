#include <cairn/window/window.hpp>

#include <SDL3/SDL_hints.h>
#include <SDL3/SDL_init.h>
#include <support.hpp>

namespace cairn {
namespace {

TEST(Window, WithNoDisplayTheErrorSaysHowToRunHeadless) {
    for (const char* driver : {"offscreen", "dummy", "no such driver"}) {
        SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, driver, SDL_HINT_OVERRIDE);
        EXPECT_TRUE(contains(error_of(Window::open({})), "--headless")) << driver;
        EXPECT_EQ(SDL_WasInit(SDL_INIT_VIDEO), 0) << driver;
    }
    SDL_ResetHint(SDL_HINT_VIDEO_DRIVER);
}

} // namespace
} // namespace cairn
