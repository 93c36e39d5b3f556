#include <cairn/audio/speaker.hpp>

namespace cairn {

void Speaker::follow(const World& /*world*/) {}

void Speaker::silence() {}

} // namespace cairn
