#include "guest_node.hpp"

#include <cairn/core/log.hpp>
#include <cairn/input/input_bytes.hpp>

namespace cairn {
namespace {

// In seconds.

/// After this much silence, another connection is tried, since the path or this machine's address may have changed.
constexpr double retry_after = 3;
/// A first handshake is given longer, as it takes four round trips of a link that may be slow.
constexpr double first_retry_after = 6;
constexpr double first_timeout = 10;
constexpr double host_timeout = 15;

/// The most frames that may wait for this machine's world.
constexpr std::size_t max_arrivals = 20000;

} // namespace

Result<std::unique_ptr<GuestNode>> GuestNode::open(Network& network, const JoinOptions& options, GameDescription game) {
    std::string address = options.address;
    std::erase_if(address, [](char letter) { return std::string_view(" \t\r\n").contains(letter); });
    const bool has_port = address.empty() || (address.contains(':') && !address.ends_with(']'));
    const Result<SocketAddress> host = os::resolve_address(has_port ? address : fmt("{}:{}", address, default_port));
    CAIRN_TRY(host);
    auto dtls = DtlsContext::create(options.code, /*is_server=*/false);
    CAIRN_TRY(dtls);
    auto node = std::make_unique<GuestNode>(network, *host, std::move(*dtls), options, std::move(game));
    CAIRN_TRY(node->connect(network.now()));
    return node;
}

GuestNode::GuestNode(Network& network, const SocketAddress& host, std::unique_ptr<DtlsContext> dtls,
                     JoinOptions options, GameDescription game)
    : network_(network), host_(host), dtls_(std::move(dtls)), options_(std::move(options)), own_(std::move(game)),
      heard_at_(network.now()) {
    status = {.state = NetState::connecting, .address = to_string(host), .code = options_.code};
}

Status GuestNode::connect(double now) {
    // A host on this machine needs no port that others can reach.
    const bool is_loopback = !host_.is_v6 && host_.host[0] == 127;
    auto port = network_.open(
        {.host = is_loopback ? decltype(host_.host){127, 0, 0, 1} : decltype(host_.host){}, .is_v6 = host_.is_v6},
        /*shared=*/false);
    CAIRN_TRY(port);
    port_ = std::move(*port);
    connection_.emplace(std::make_unique<DtlsSession>(*dtls_), host_, max_host_message, now);
    is_welcomed_ = false;
    last_input_ = {};
    last_frame_.reset();
    earlier_states_ = states_received_;
    send(message::Hello{own_.engine, options_.spectate, token_});
    return {};
}

void GuestNode::send(const Message& message) {
    if (!is_leaving_) {
        connection_->channel.send(to_bytes(message));
    }
}

Status GuestNode::accept(const message::Welcome& welcome) {
    const Result<Settings> settings = decode<Settings>(welcome.settings);
    if (!settings || welcome.player < 0 || welcome.player > max_players) {
        return fail("the host sent settings that cannot be used");
    }
    GameDescription host{
        own_.engine, welcome.seed, adopted_settings(*settings, own_.settings), {std::from_range, welcome.files}};
    CAIRN_TRY(check_same_files(host, own_));
    if (adopted_ && encode(adopted_->settings) != encode(host.settings)) {
        return fail("the host has started again with other settings");
    }
    if (!adopted_) {
        adopted_ = std::move(host);
    }
    player = welcome.player;
    token_ = welcome.token;
    is_welcomed_ = true;
    status.state = states_received_ > 0 ? NetState::reconnecting : NetState::waiting;
    if (wants_state_) {
        send(message::WantState());
    }
    return {};
}

void GuestNode::ask_for_state() {
    if (!std::exchange(wants_state_, true) && is_welcomed_) {
        send(message::WantState());
    }
}

Status GuestNode::handle(Message message) {
    if (const auto* refusal = std::get_if<message::Refusal>(&message)) {
        ending = refusal->reason.empty() ? Status()
                                         : fail("the host at {} has refused this machine: {}", options_.address,
                                                printable(refusal->reason));
    } else if (const auto* welcome = std::get_if<message::Welcome>(&message); welcome != nullptr && !is_welcomed_) {
        return accept(*welcome);
    } else if (auto* state = std::get_if<message::State>(&message);
               state != nullptr && is_welcomed_ && wants_state_ && state->frame >= 0 && state->frame < max_frame) {
        // Whatever has not been taken is of no more use.
        states_loaded_ += std::ranges::count(arrivals, 0U, &Arrival::index);
        arrivals.clear();
        arrivals.emplace_back(std::move(*state));
        ++states_received_;
        last_frame_ = std::make_shared<const OnlineInput>();
    } else if (const auto* frame = std::get_if<message::Frame>(&message); frame != nullptr && last_frame_) {
        ByteReader in(frame->bytes);
        last_frame_ = std::make_shared<const OnlineInput>(get_online(in, *last_frame_));
        if (!in.ok() || arrivals.size() >= max_arrivals) {
            return in.ok() ? fail("this machine has fallen too far behind the host")
                           : fail("the host sent malformed input");
        }
        arrivals.emplace_back(last_frame_);
    } else {
        return fail("the host sent a message out of turn");
    }
    return {};
}

void GuestNode::follow_clock(double now) {
    const std::optional<double> sent = connection_->channel.take_note().and_then(clock_from);
    if (!sent || !adopted_) {
        return;
    }
    const double rate = adopted_->settings.tick_rate;
    const double offset = *sent + (connection_->channel.round_trip() / 2 - now) * rate;
    // Small differences are jitter and drift, which are smoothed. A large one is a clock that was stopped.
    constexpr double smoothing_time = 0.5;
    const double elapsed = now - std::exchange(clock_heard_at_, now);
    const bool is_near = clock_offset_ && std::abs(offset - *clock_offset_) < 0.25 * rate;
    clock_offset_ = is_near ? std::lerp(*clock_offset_, offset, std::min(elapsed / smoothing_time, 1.0)) : offset;
}

Status GuestNode::receive(double now) {
    constexpr int most_datagrams = 1024;
    const auto from_host = [](const Error& error) { return Error{"the host " + error.message}; };
    for (int count = 0; count < most_datagrams; ++count) {
        const std::optional<Datagram> datagram = port_->receive();
        if (!datagram) {
            break;
        }
        // A host with several addresses may answer from another, and only its key matters.
        CAIRN_TRY(connection_->receive(datagram->bytes, now).transform_error(from_host));
    }
    heard_at_ = connection_->take_bytes_received() > 0 ? now : heard_at_;
    while (!ending) {
        const auto bytes = connection_->channel.take_message().transform_error(from_host);
        CAIRN_TRY(bytes);
        if (!*bytes) {
            break;
        }
        CAIRN_TRY(message_from(**bytes).transform_error(from_host).and_then(
            [&](Message&& message) { return handle(std::move(message)); }));
    }
    follow_clock(now);
    if (connection_->stage() == DtlsSession::Stage::refused) {
        return fail("the code is wrong for the host at {}", options_.address);
    }
    if (now - heard_at_ > (adopted_ ? host_timeout : first_timeout)) {
        return adopted_ ? fail("the host at {} has been silent for {} seconds", options_.address, host_timeout)
                        : fail("no host has answered at {} in {} seconds: is it running, and is its UDP port open?",
                               options_.address, first_timeout);
    }
    if (!ending && !is_leaving_ && connection_->silence(now) > (adopted_ ? retry_after : first_retry_after)) {
        if (adopted_ && std::exchange(status.state, NetState::reconnecting) != NetState::reconnecting) {
            log::warning("the connection to the host is lost: trying again");
        }
        return connect(now);
    }
    return {};
}

void GuestNode::pump() {
    const double now = network_.now();
    if (const Status received = receive(now); !received && !ending) {
        leave(received.error().message);
        ending = received;
    }
    connection_->flush(*port_, now, 0);
    bytes_sent += std::exchange(connection_->bytes_sent, 0);
    status.ping = 1000 * connection_->channel.round_trip();
    status.loss = connection_->channel.loss();
    status.state = last_frame_ && clock_offset_ ? NetState::playing : status.state;
}

std::optional<double> GuestNode::clock() const {
    return clock_offset_.transform(
        [&](double offset) { return offset + network_.now() * adopted_->settings.tick_rate; });
}

void GuestNode::send_input(std::int64_t frame, const PlayerInput& input) {
    if (last_frame_ && states_loaded_ > earlier_states_) {
        ByteWriter out;
        put_player(out, std::exchange(last_input_, input), input);
        send(message::Input{frame, std::move(out.bytes)});
    }
}

void GuestNode::report_hashes(std::int64_t frame, const Checkpoint& hashes) {
    if (last_frame_ && states_loaded_ == states_received_) {
        send(message::Hashes{states_loaded_ - earlier_states_, frame, {std::from_range, hashes}});
    }
}

void GuestNode::leave(const std::string& reason) {
    send(message::Refusal{reason});
    is_leaving_ = true;
}

bool GuestNode::is_closed() const {
    return connection_->stage() != DtlsSession::Stage::open || connection_->channel.backlog() == 0 ||
           connection_->silence(network_.now()) > 0.5;
}

} // namespace cairn
