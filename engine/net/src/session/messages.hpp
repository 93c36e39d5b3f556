#pragma once

#include <cairn/schema/archive.hpp>
#include <cairn/sim/recording.hpp>

// What a host and its guests say to each other over their `Channel`. Both run the same build of the engine, which
// `Hello` and `Refusal` check, so only those two must keep their layout.
namespace cairn {
namespace message {

// From a guest.

struct Hello {
    std::string engine;
    bool is_spectator = false;
    /// From an earlier `Welcome`, to come back as the same player. Otherwise zero.
    std::uint64_t token = 0;

    void serialize(Archive& archive) { archive(engine, is_spectator, token); }
};

/// Either end is closing the connection.
struct Refusal {
    /// Empty if the game has simply ended.
    std::string reason;

    void serialize(Archive& archive) { archive(reason); }
};

struct WantState {
    void serialize(Archive& /*archive*/) {}
};

/// The guest's input for a frame, through `put_player`. Its first says that it has loaded the state, whatever its
/// frame.
struct Input {
    std::int64_t frame = 0;
    std::string bytes;

    void serialize(Archive& archive) { archive(frame, bytes); }
};

struct Hashes {
    /// How many states the guest has loaded.
    std::uint32_t state_count = 0;
    std::int64_t frame = 0;
    std::vector<std::pair<std::string, std::uint32_t>> sections;

    void serialize(Archive& archive) { archive(state_count, frame, sections); }
};

// From the host.

struct Welcome {
    /// Zero for a spectator.
    int player = 0;
    std::uint64_t token = 0;
    std::uint64_t seed = 0;
    Value settings;
    std::vector<std::pair<std::string, std::uint64_t>> files;

    void serialize(Archive& archive) { archive(player, token, seed, settings, files); }
};

/// A save of the game after a frame. Every later frame follows it.
struct State {
    std::int64_t frame = 0;
    std::string bytes;
    /// What differed, if that is why it is sent.
    std::string mismatch;

    void serialize(Archive& archive) { archive(frame, bytes, mismatch); }
};

/// Everyone's input for the next frame, through `put_online`.
struct Frame {
    std::string bytes;

    void serialize(Archive& archive) { archive(bytes); }
};

} // namespace message

using Message = std::variant<message::Hello, message::Refusal, message::WantState, message::Input, message::Hashes,
                             message::Welcome, message::State, message::Frame>;

/// The longest message from a guest, and from a host.
inline constexpr std::size_t max_guest_message = 65536;
inline constexpr std::size_t max_host_message = std::size_t{256} << 20U;
/// Frames are numbered up to this.
inline constexpr std::int64_t max_frame = std::int64_t{1} << 40U;

std::string to_bytes(const Message& message);
/// For untrusted bytes.
Result<Message> message_from(std::string_view bytes);

/// Another machine's text, made safe for a log: short, and with no control characters.
std::string printable(std::string_view text);

/// A host's clock, in frames, as the note of its packets. Zero is for a game that has not started.
std::uint64_t to_note(std::optional<double> clock);
std::optional<double> clock_from(std::uint64_t note);

} // namespace cairn
