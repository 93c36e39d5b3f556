#include "messages.hpp"

namespace cairn {
namespace {

/// A clock starts a little before its first frame.
constexpr double earliest_clock = -1024;
constexpr double steps_in_frame = 64;

template <std::size_t Index = 0>
Message read_alternative(std::size_t index, Archive& archive) {
    if constexpr (Index < std::variant_size_v<Message>) {
        if (index != Index) {
            return read_alternative<Index + 1>(index, archive);
        }
        std::variant_alternative_t<Index, Message> read;
        archive(read);
        return read;
    } else {
        archive.expect(false);
        return {};
    }
}

} // namespace

std::string to_bytes(const Message& message) {
    Archive archive(Archive::Layout::save);
    archive(static_cast<std::uint8_t>(message.index()));
    std::visit([&](const auto& alternative) { archive(alternative); }, message);
    return archive.take_bytes();
}

Result<Message> message_from(std::string_view bytes) {
    Archive archive(bytes, Archive::Layout::save);
    std::uint8_t index = 0;
    archive(index);
    Message message = read_alternative(index, archive);
    return archive.finished() ? Result<Message>(std::move(message)) : fail("sent a malformed message");
}

std::string printable(std::string_view text) {
    std::string shown(text.substr(0, 300));
    std::ranges::replace_if(shown, [](char letter) { return letter < ' ' || letter == 127; }, '?');
    return shown;
}

std::uint64_t to_note(std::optional<double> clock) {
    return clock ? 1 + static_cast<std::uint64_t>(std::max(0.0, *clock - earliest_clock) * steps_in_frame) : 0;
}

std::optional<double> clock_from(std::uint64_t note) {
    const double clock = static_cast<double>(note - 1) / steps_in_frame + earliest_clock;
    return note != 0 && clock < max_frame ? std::optional(clock) : std::nullopt;
}

} // namespace cairn
