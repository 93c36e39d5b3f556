#include <cairn/sound/sound.hpp>

#include <cairn/schema/field.hpp>

namespace cairn {

const Record& SoundSettings::schema() {
    static const Record record{
        "SoundSettings", "How loud things start.", {field<&SoundSettings::buses>("buses", "Each bus's volume.")}};
    return record;
}

Status add_sound(World& /*world*/, const SoundSettings& /*settings*/) {
    return {};
}

Status step_sound(World& /*world*/) {
    return {};
}

} // namespace cairn
