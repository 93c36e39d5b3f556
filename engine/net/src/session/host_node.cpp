#include "host_node.hpp"

#include <cairn/core/differences.hpp>
#include <cairn/core/log.hpp>
#include <cairn/input/input_bytes.hpp>

#include <algorithm>
#include <ranges>

namespace cairn {
namespace {

constexpr std::size_t max_spectators = 16;
/// Those whose address is verified, and who have not yet shown the code.
constexpr std::ptrdiff_t max_strangers = 16;
constexpr double handshakes_per_second = 20;
constexpr double guest_bytes_per_second = 100'000;
/// Seconds' worth of that which may come at once.
constexpr double burst = 4;
constexpr double states_per_minute = 12;

} // namespace

std::string HostNode::Guest::name() const {
    std::string address = to_string(connection.peer());
    if (token == 0) {
        return address;
    }
    return player > 0 ? fmt("player {} ({})", player, address) : fmt("a spectator ({})", address);
}

Result<std::unique_ptr<HostNode>> HostNode::open(Network& network, const HostOptions& options,
                                                 const GameDescription& game, bool has_player) {
    auto port = os::resolve_address(options.address).and_then([&](const SocketAddress& address) {
        return network.open(address, /*shared=*/false);
    });
    CAIRN_TRY(port);
    auto dtls = DtlsContext::create(options.code, /*is_server=*/true);
    CAIRN_TRY(dtls);
    auto node = std::make_unique<HostNode>(network, std::move(*port), std::move(*dtls), options, game);
    node->player = has_player ? 1 : 0;
    return node;
}

HostNode::HostNode(Network& network, std::unique_ptr<Port> port, std::unique_ptr<DtlsContext> dtls, HostOptions options,
                   const GameDescription& game)
    : network_(network), port_(std::move(port)), dtls_(std::move(dtls)), options_(std::move(options)),
      engine_(game.engine),
      welcome_{.seed = game.seed, .settings = encode(game.settings), .files = {std::from_range, game.files}},
      tick_length_(1 / game.settings.tick_rate), relay_(tick_length_), greeter_(std::make_unique<DtlsSession>(*dtls_)),
      pumped_at_(network.now()) {
    status = {
        .state = NetState::waiting, .is_host = true, .address = to_string(port_->address()), .code = options_.code};
}

void HostNode::greet(const Datagram& datagram, double now) {
    const auto is_stranger = [](const Guest& guest) { return guest.token == 0; };
    if (is_closing_ || recent_handshakes_ > handshakes_per_second ||
        std::ranges::count_if(std::views::values(guests_), is_stranger) >= max_strangers) {
        return;
    }
    greeter_->expect(datagram.peer);
    greeter_->receive(datagram.bytes, now);
    if (greeter_->stage() == DtlsSession::Stage::shaking_hands) {
        ++recent_handshakes_;
        Connection connection(std::exchange(greeter_, std::make_unique<DtlsSession>(*dtls_)), datagram.peer,
                              max_guest_message, now);
        connection.limit_to_received(datagram.bytes.size());
        guests_.emplace(datagram.peer, Guest{std::move(connection)});
    } else if (std::vector answers = greeter_->take_datagrams();
               answers.size() == 1 && answers[0].size() <= datagram.bytes.size()) {
        port_->send({datagram.peer, std::move(answers[0])});
    }
}

void HostNode::receive(const Datagram& datagram, double now) {
    const auto known = guests_.find(datagram.peer);
    if (known == guests_.end()) {
        greet(datagram, now);
        return;
    }
    Guest& guest = known->second;
    const Status read =
        guest.connection.receive(datagram.bytes, now).and_then([&] { return read_messages(guest, now); });
    if (!read) {
        dismiss(guest, "this machine " + read.error().message, "was dropped: it " + read.error().message);
    }
}

Status HostNode::read_messages(Guest& guest, double now) {
    guest.recent_bytes += static_cast<double>(guest.connection.take_bytes_received());
    if (guest.recent_bytes > burst * guest_bytes_per_second) {
        return fail("sent more than {:.0f} bytes a second", guest_bytes_per_second);
    }
    while (true) {
        const Result<std::optional<std::string>> bytes = guest.connection.channel.take_message();
        CAIRN_TRY(bytes);
        if (!*bytes) {
            return {};
        }
        CAIRN_TRY(
            message_from(**bytes).and_then([&](Message&& message) { return handle(guest, std::move(message), now); }));
    }
}

Status HostNode::handle(Guest& guest, Message message, double now) {
    using enum Guest::Stage;
    if (guest.stage == leaving) {
        return {};
    }
    if (const auto* hello = std::get_if<message::Hello>(&message); hello != nullptr && guest.stage == unknown) {
        if (const Status admitted = admit(guest, *hello); !admitted) {
            dismiss(guest, admitted.error().message, "was refused: " + admitted.error().message);
        }
    } else if (const auto* goodbye = std::get_if<message::Refusal>(&message)) {
        dismiss(guest, "", goodbye->reason.empty() ? "has left" : "has left: " + printable(goodbye->reason));
    } else if (std::holds_alternative<message::WantState>(message) && guest.stage == welcomed) {
        guest.stage = wants_state;
    } else if (const auto* input = std::get_if<message::Input>(&message); input != nullptr && guest.state_count > 0) {
        return take_input(guest, *input, now);
    } else if (auto* hashes = std::get_if<message::Hashes>(&message); hashes != nullptr && guest.state_count > 0) {
        constexpr std::size_t most_waiting = 64;
        if (guest.hashes.size() < most_waiting) {
            guest.hashes.push_back(std::move(*hashes));
        }
    } else {
        return fail("sent a message out of turn");
    }
    return {};
}

Status HostNode::admit(Guest& guest, const message::Hello& hello) {
    if (hello.engine != engine_) {
        return fail("the versions of Cairn differ: the host has {}, and the guest {}", engine_,
                    printable(hello.engine));
    }
    std::array<bool, max_players + 1> is_taken{false, player == 1};
    std::size_t spectators = 0;
    for (Guest& other : std::views::values(guests_)) {
        // Its earlier connection ends, and its player stays in the game.
        if (hello.token != 0 && other.token == hello.token && other.stage != Guest::Stage::leaving) {
            other.player = 0;
            dismiss(other, "", "");
        }
        is_taken[other.player] = true;
        spectators += other.token != 0 && other.player == 0 && other.stage != Guest::Stage::leaving ? 1 : 0;
    }
    for (int number = *options_.max_players; number >= 1 && !hello.is_spectator; --number) {
        const bool has_its_own = guest.player != 0 && hello.token != 0 && tokens_[guest.player - 1] == hello.token;
        guest.player = is_taken[number] || has_its_own ? guest.player : number;
    }
    if (hello.is_spectator ? spectators >= max_spectators : guest.player == 0) {
        return fail("the game is full: its limit on {} is {}", hello.is_spectator ? "spectators" : "players",
                    hello.is_spectator ? spectators : *options_.max_players);
    }
    const bool is_back = guest.player > 0 && hello.token != 0 && tokens_[guest.player - 1] == hello.token;
    guest.token = is_back ? hello.token : secure_random() | 1U;
    if (guest.player > 0) {
        tokens_[guest.player - 1] = guest.token;
    }
    guest.stage = Guest::Stage::welcomed;
    welcome_.player = guest.player;
    welcome_.token = guest.token;
    guest.connection.channel.send(to_bytes(welcome_));
    log::info(fmt("{} has {}", guest.name(), is_back ? "come back" : "connected"));
    return {};
}

Status HostNode::take_input(Guest& guest, const message::Input& input, double now) {
    ByteReader in(input.bytes);
    guest.last_input = get_player(in, guest.last_input);
    if (!in.ok() || in.left() > 0) {
        return fail("sent input that is malformed or past the limits");
    }
    guest.stage = guest.stage == Guest::Stage::loading ? Guest::Stage::playing : guest.stage;
    // Its clock may be wrong for a moment.
    if (guest.player > 0 && relay_.accepts(guest.player, input.frame, now)) {
        relay_.add_input(guest.player, input.frame, guest.last_input, now);
    }
    return {};
}

void HostNode::compare_hashes(Guest& guest) {
    for (; !guest.hashes.empty() && guest.hashes.front().frame <= progress_; guest.hashes.pop_front()) {
        const message::Hashes& theirs = guest.hashes.front();
        const auto own = own_hashes_.find(theirs.frame);
        const Checkpoint other(std::from_range, theirs.sections);
        if (guest.stage == Guest::Stage::playing && theirs.state_count == guest.state_count &&
            own != own_hashes_.end() && own->second != other) {
            guest.mismatch =
                fmt("at tick {}, in {}", theirs.frame, printable(join(differing_keys(own->second, other))));
            guest.stage = Guest::Stage::wants_state;
            add_mismatch(guest.name(), guest.mismatch);
        }
    }
}

void HostNode::dismiss(Guest& guest, const std::string& reason, std::string_view what_happened) {
    if (guest.stage == Guest::Stage::leaving) {
        return;
    }
    if (!what_happened.empty()) {
        log::info(fmt("{} {}", guest.name(), what_happened));
    }
    if (const int number = std::exchange(guest.player, 0); number > 0) {
        relay_.remove(number);
    }
    guest.connection.channel.send(to_bytes(message::Refusal{reason}));
    guest.stage = Guest::Stage::leaving;
    guest.since = network_.now();
}

bool HostNode::tend(Guest& guest, double now, double elapsed) {
    constexpr double longest_farewell = 3;
    guest.recent_bytes = std::max(0.0, guest.recent_bytes - elapsed * guest_bytes_per_second);
    guest.recent_states = std::max(0.0, guest.recent_states - elapsed * states_per_minute / 60);
    compare_hashes(guest);
    if (guest.connection.channel.backlog() > max_host_message + (16U << 20U)) {
        dismiss(guest, "this machine has fallen too far behind", "was dropped: it has fallen too far behind");
    }
    Connection& connection = guest.connection;
    connection.flush(*port_, now, to_note(relay_.clock(now)));
    if (connection.stage() == DtlsSession::Stage::refused) {
        log::info(fmt("{} gave a wrong code", guest.name()));
    }
    if (connection.stage() > DtlsSession::Stage::open || connection.silence(now) > guest_timeout) {
        dismiss(guest, "", guest.token != 0 ? "has lost its connection" : "");
        return false;
    }
    // One that has shown the code and says nothing is dropped too.
    guest.since = guest.stage == Guest::Stage::unknown && guest.since < 0 ? now : guest.since;
    if (guest.stage == Guest::Stage::unknown) {
        return now - guest.since < guest_timeout;
    }
    return guest.stage != Guest::Stage::leaving ||
           (connection.channel.backlog() > 0 && now - guest.since < longest_farewell);
}

int HostNode::count_players(Guest::Stage from) const {
    return player + static_cast<int>(std::ranges::count_if(std::views::values(guests_), [&](const Guest& guest) {
               return guest.player > 0 && guest.stage >= from;
           }));
}

bool HostNode::can_begin() const {
    return count_players(Guest::Stage::wants_state) >= options_.players;
}

void HostNode::begin(std::int64_t frame, double start_time) {
    progress_ = frame;
    start_time_ = start_time;
}

void HostNode::start_if_ready(double now) {
    // A guest that never finishes loading must not hold up the others.
    constexpr double longest_load = 20;
    const auto is_loading = [&](const Guest& guest) {
        return guest.player > 0 && (guest.stage == Guest::Stage::wants_state ||
                                    (guest.stage == Guest::Stage::loading && now - guest.since < longest_load));
    };
    if (progress_ && !relay_.clock(now) && (player == 0 || relay_.has(player)) &&
        std::ranges::none_of(std::views::values(guests_), is_loading)) {
        // By then, everyone has heard.
        relay_.start(*progress_, now + 0.15 + status.ping / 1000, start_time_);
        status.state = NetState::playing;
        log::info("the game has started");
    }
}

void HostNode::send_frame(Guest& guest, const std::shared_ptr<const OnlineInput>& frame) {
    ByteWriter out;
    put_online(out, *std::exchange(guest.last_frame, frame), *frame);
    guest.connection.channel.send(to_bytes(message::Frame{std::move(out.bytes)}));
}

void HostNode::relay_frames(double now) {
    while (const std::shared_ptr<const OnlineInput> frame = is_closing_ ? nullptr : relay_.take_frame(now)) {
        history_.push_back(frame);
        arrivals.emplace_back(frame);
        for (Guest& guest : std::views::values(guests_)) {
            if (guest.state_count > 0 && guest.stage != Guest::Stage::leaving) {
                send_frame(guest, frame);
            }
        }
    }
}

void HostNode::pump() {
    // The rest wait, so that a flood cannot starve the game.
    constexpr int most_datagrams = 256;
    /// Seconds by which this machine's world may fall behind, or this thread be stopped, before the clock waits.
    constexpr double longest_lag = 10;
    const double now = network_.now();
    const double elapsed = now - std::exchange(pumped_at_, now);
    if (elapsed > 1 || static_cast<double>(history_.size()) * tick_length_ > longest_lag) {
        relay_.delay(elapsed);
    }
    recent_handshakes_ = std::max(0.0, recent_handshakes_ - elapsed * handshakes_per_second);
    for (int count = 0; count < most_datagrams; ++count) {
        const std::optional<Datagram> datagram = port_->receive();
        if (!datagram) {
            break;
        }
        receive(*datagram, now);
    }
    start_if_ready(now);
    relay_frames(now);
    status.ping = status.loss = 0;
    for (auto guest = guests_.begin(); guest != guests_.end();) {
        const bool stays = tend(guest->second, now, elapsed);
        Connection& connection = guest->second.connection;
        bytes_sent += std::exchange(connection.bytes_sent, 0);
        if (guest->second.player > 0) {
            status.ping = std::max(status.ping, 1000 * connection.channel.round_trip());
            status.loss = std::max(status.loss, connection.channel.loss());
        }
        guest = stays ? std::next(guest) : guests_.erase(guest);
    }
    status.players = count_players(Guest::Stage::welcomed);
}

void HostNode::send_input(std::int64_t frame, const PlayerInput& input) {
    if (const double now = network_.now(); player > 0 && relay_.accepts(player, frame, now)) {
        relay_.add_input(player, frame, input, now);
    }
}

void HostNode::report_hashes(std::int64_t frame, const Checkpoint& hashes) {
    constexpr std::size_t most_retained = 128;
    own_hashes_[frame] = hashes;
    if (own_hashes_.size() > most_retained) {
        own_hashes_.erase(own_hashes_.begin());
    }
}

void HostNode::note_progress(std::int64_t frame) {
    history_.erase(history_.begin(), history_.begin() + (frame - *std::exchange(progress_, frame)));
}

bool HostNode::needs_state() const {
    return progress_ && std::ranges::contains(std::views::values(guests_), Guest::Stage::wants_state, &Guest::stage);
}

void HostNode::provide_state(std::int64_t frame, const std::string& bytes) {
    note_progress(frame);
    for (Guest& guest : std::views::values(guests_)) {
        if (guest.stage != Guest::Stage::wants_state) {
            continue;
        }
        if (++guest.recent_states > states_per_minute) {
            dismiss(guest, "this machine's state keeps differing from the host's",
                    "was dropped: its state keeps differing");
        } else if (bytes.size() + 1024 > max_host_message) {
            const std::string reason =
                fmt("the game's state is {} bytes, and the limit is {}", bytes.size(), max_host_message);
            dismiss(guest, reason, "was refused: " + reason);
        } else {
            guest.connection.channel.send(to_bytes(message::State{frame, bytes, std::exchange(guest.mismatch, "")}));
            guest.stage = Guest::Stage::loading;
            guest.since = network_.now();
            ++guest.state_count;
            guest.last_frame = std::make_shared<const OnlineInput>();
            std::ranges::for_each(history_, [&](const auto& later) { send_frame(guest, later); });
        }
    }
}

void HostNode::close() {
    is_closing_ = true;
    std::erase_if(guests_,
                  [](const auto& entry) { return entry.second.connection.stage() != DtlsSession::Stage::open; });
    for (Guest& guest : std::views::values(guests_)) {
        dismiss(guest, "", "");
    }
}

} // namespace cairn
