#include <cairn/net/match.hpp>

#include "predictor.hpp"
#include "session/discovery.hpp"
#include "session/guest_node.hpp"
#include "session/host_node.hpp"

#include <cairn/core/log.hpp>
#include <cairn/script/edits.hpp>
#include <cairn/sim/save_slots.hpp>
#include <cairn/state/save.hpp>

#include <cmath>
#include <mutex>
#include <thread>

namespace cairn {
namespace {

constexpr std::chrono::milliseconds pump_interval(2);

/// The ticks by which a machine delays its own input. That spares everyone as many ticks of rollback, and a far guest
/// adds enough for its input to reach the host in time.
int input_delay(const NetStatus& status, double tick_length) {
    constexpr double longest_way = 0.15;
    const double round_trip = status.ping / 1000;
    const double usual = std::clamp(std::ceil(round_trip / 3 / tick_length - 0.25), 1.0, 4.0);
    return static_cast<int>(usual + (status.is_host ? 0 : std::max(0.0, round_trip / 2 - longest_way) / tick_length));
}

} // namespace

struct Match::State {
    State(std::shared_ptr<Network> shared_network, std::unique_ptr<Node> own_node)
        : network(std::move(shared_network)), node(std::move(own_node)), host(dynamic_cast<HostNode*>(node.get())),
          guest(dynamic_cast<GuestNode*>(node.get())) {}

    void pump() {
        const std::scoped_lock lock(mutex);
        node->pump();
        if (beacon) {
            beacon->answer(node->status.players, most_players);
        }
    }

    /// Calls `use` while the node is not being pumped.
    auto locked(const auto& use) {
        const std::scoped_lock lock(mutex);
        return use();
    }

    Status on_confirmed(const InputRecord& input, const Checkpoint* hashes);
    Status write_saves();
    Status go_online(std::int64_t frame, std::string state);
    Status poll_host(std::int64_t frame);
    Status take_arrivals();
    void send_input(std::int64_t frame);
    bool is_compared(std::int64_t frame) const {
        return frame % std::max<std::int64_t>(1, std::llround(1 / world->tick_length)) == 0;
    }

    std::shared_ptr<Network> network;
    std::unique_ptr<Node> node;
    /// One of these is the node.
    HostNode* host;
    GuestNode* guest;
    std::optional<Beacon> beacon;
    int most_players = 0;
    std::mutex mutex;

    World* world = nullptr;
    Value settings;
    MatchHooks hooks;
    MatchLimits limits;
    /// None until the world is online.
    std::optional<Predictor> predictor;
    std::optional<Status> ending;
    /// The node's, at the last poll.
    std::optional<double> clock;
    bool has_host_ended = false;
    /// The frame that the last step aimed at, and the last for which input was sent.
    std::int64_t stepped = 0;
    std::int64_t sent = 0;
    /// This machine's devices, of the steps that have run no tick because too much was guessed already.
    InputQueueByFrame unticked;
    std::int64_t steps_taken = 0;
    /// What the next tick gets of those.
    std::optional<InputRecord> next_devices;
    /// Input that has not been sent, because the delay has become shorter.
    std::optional<PlayerInput> unsent;
    /// How many of the messages that were sent as input are not yet confirmed.
    std::int64_t messages_under_way = 0;
    double state_sent_at = -1;

    std::jthread thread;
};

Match::Match(std::unique_ptr<State> state) : state_(std::move(state)) {
    if (state_->network->is_real()) {
        state_->thread = std::jthread([&pumped = *state_](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                pumped.pump();
                std::this_thread::sleep_for(pump_interval);
            }
        });
    }
}

Match::~Match() {
    // A guest's last acknowledgement needs this long to leave.
    constexpr double shortest = 0.15;
    const double longest = state_->host != nullptr ? 3 : 1;
    State& state = *state_;
    state.locked([&] { state.node->close(); });
    state.pump();
    const double start = state.network->now();
    const auto waited = [&] { return state.network->now() - start; };
    while (state.network->is_real() && waited() < longest &&
           (waited() < shortest || !state.locked([&] { return state.node->is_closed(); }))) {
        std::this_thread::sleep_for(pump_interval);
    }
}

Result<std::unique_ptr<Match>> Match::host(std::shared_ptr<Network> network, HostOptions options,
                                           const GameDescription& game, bool has_player) {
    const std::size_t listed = game.settings.input.players.size();
    const int possible = listed == 0 ? max_players : std::min(static_cast<int>(listed), max_players);
    options.max_players = options.max_players.value_or(possible);
    if (options.players > *options.max_players || *options.max_players > possible) {
        return fail("this game cannot have {} players: it admits {}", std::max(options.players, *options.max_players),
                    std::min(*options.max_players, possible));
    }
    const bool makes_code = options.code.empty();
    options.code = makes_code ? make_code() : options.code;
    Result<std::unique_ptr<HostNode>> node = HostNode::open(*network, options, game, has_player);
    CAIRN_TRY(node);
    const std::string address = (*node)->status.address;
    auto state = std::make_unique<State>(std::move(network), std::move(*node));
    state->most_players = *options.max_players;
    if (options.listed) {
        CAIRN_TRY(Beacon::open(*state->network, *os::resolve_address(address), game).transform([&](Beacon&& beacon) {
            state->beacon = std::move(beacon);
        }));
    }
    log::info(fmt("hosting on {}, and waiting for {} player{}{}", address, options.players,
                  options.players == 1 ? "" : "s", makes_code ? ". Join with --code " + options.code : ""));
    return std::unique_ptr<Match>(new Match(std::move(state)));
}

Result<std::unique_ptr<Match>> Match::join(std::shared_ptr<Network> network, const JoinOptions& options,
                                           const GameDescription& game) {
    Result<std::unique_ptr<GuestNode>> node = GuestNode::open(*network, options, game);
    CAIRN_TRY(node);
    return std::unique_ptr<Match>(new Match(std::make_unique<State>(std::move(network), std::move(*node))));
}

Result<std::optional<GameDescription>> Match::poll_admission() {
    State& state = *state_;
    if (!state.network->is_real()) {
        state.pump();
    }
    return state.locked([&]() -> Result<std::optional<GameDescription>> {
        CAIRN_TRY(state.guest->ending.value_or(Status()));
        if (state.guest->ending) {
            return fail("the host has ended the game");
        }
        return state.guest->adopted();
    });
}

void Match::attach(World& world, const Settings& settings, MatchHooks hooks, const MatchLimits& limits) {
    State& state = *state_;
    state.world = &world;
    state.settings = encode(settings);
    state.hooks = std::move(hooks);
    state.limits = limits;
    NetService& net = net_service(world);
    state.locked([&] {
        net.status = state.node->status;
        net.local_player = net.status.state == NetState::connecting ? net.local_player : state.node->player;
    });
}

Status Match::State::write_saves() {
    NetService& net = net_service(*world);
    for (const auto& [slot, info, side] : std::exchange(net.saves, {})) {
        if (side == Side::shared && host == nullptr) {
            continue;
        }
        const Result<SharedSnapshot> snapshot = predictor->confirmed_state();
        CAIRN_TRY(snapshot);
        const std::array<Value, 2> outcome{slot, write_slot(*world, slot, info, **snapshot)};
        const auto& problem = outcome[1].as<std::string>();
        if (side == Side::shared) {
            locked([&] { host->add_save({slot, problem}); });
        } else {
            const Input::OwnView view(world->input);
            CAIRN_TRY(broadcast(*world, problem.empty() ? "on_saved" : "on_save_failed",
                                std::span(outcome).first(problem.empty() ? 1 : 2), Side::local));
            CAIRN_TRY(finish_destruction(*world));
        }
    }
    return {};
}

Status Match::State::on_confirmed(const InputRecord& input, const Checkpoint* hashes) {
    hooks.confirmed(input, hashes);
    if (const int player = net_service(*world).local_player; player > 0 && input.online->players[player - 1]) {
        messages_under_way -= std::ssize(input.online->players[player - 1]->devices.messages);
    }
    if (const std::int64_t frame = predictor->confirmed(); hashes != nullptr && is_compared(frame)) {
        locked([&] { node->report_hashes(frame, *hashes); });
    }
    return write_saves();
}

Status Match::State::go_online(std::int64_t frame, std::string state) {
    if (!predictor) {
        predictor.emplace(*world, Predictor::Hooks{
                                      .confirmed = std::bind_front(&State::on_confirmed, this),
                                      .failed = [this](const InputRecord& input) { hooks.confirmed(input, nullptr); },
                                      .corrected = hooks.corrected,
                                      .is_hashed =
                                          [this](std::int64_t hashed) {
                                              return is_compared(hashed) ||
                                                     (limits.hash_every && hashed % *limits.hash_every == 0);
                                          },
                                  });
    }
    CAIRN_TRY(predictor->stop());
    const int player = locked([&] { return node->player; });
    CAIRN_TRY(hooks.edit(edit_go_online(player, std::move(state))));
    net_service(*world).is_host = host != nullptr;
    predictor->reset(frame, player);
    stepped = frame;
    messages_under_way = 0;
    PlayerInput first = continued(world->input.resolve_own());
    first.ui_scale = own_ui_scale(*world);
    first.devices.language = own_language(*world);
    locked([&] {
        if (guest != nullptr) {
            guest->note_state_loaded();
        }
        node->send_input(0, first);
    });
    return {};
}

Status Match::State::poll_host(std::int64_t frame) {
    // A large world takes a while to save, so guests that come together share one.
    constexpr double state_interval = 0.25;
    if (!predictor && locked([&] { return host->can_begin(); })) {
        CAIRN_TRY(go_online(frame, ""));
        const double now = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
        locked([&] { host->begin(frame, std::floor(now - static_cast<double>(world->tick) * world->tick_length)); });
    }
    if (!predictor) {
        return {};
    }
    locked([&] { host->note_progress(predictor->confirmed()); });
    if (network->now() - state_sent_at >= state_interval && locked([&] { return host->needs_state(); })) {
        const Result<std::string> bytes = predictor->confirmed_state().and_then([&](const SharedSnapshot& snapshot) {
            return state_for_guests(*world, *snapshot, predictor->present() - predictor->confirmed());
        });
        CAIRN_TRY(bytes);
        locked([&] { host->provide_state(predictor->confirmed(), *bytes); });
        state_sent_at = network->now();
    }
    return {};
}

Status Match::State::take_arrivals() {
    for (Node::Arrival& arrival : locked([&] { return std::exchange(node->arrivals, {}); })) {
        auto* state = std::get_if<message::State>(&arrival);
        if (state == nullptr) {
            predictor->add_frame(std::get<1>(arrival));
            continue;
        }
        if (!state->mismatch.empty()) {
            locked([&] { node->add_mismatch("this machine", printable(state->mismatch)); });
        }
        const bool is_first = !predictor;
        CAIRN_TRY(state->bytes.empty() ? fail("the host sent an empty state")
                                       : go_online(state->frame, std::move(state->bytes)));
        if (const int player = net_service(*world).local_player; is_first) {
            log::info(
                fmt("joined at tick {} as {}", state->frame, player > 0 ? fmt("player {}", player) : "a spectator"));
        }
    }
    return {};
}

Status Match::poll(std::int64_t frame) {
    State& state = *state_;
    if (!state.network->is_real()) {
        state.pump();
    }
    const std::optional<Status> ending = state.locked([&] { return state.node->ending; });
    if (state.host != nullptr) {
        CAIRN_TRY(state.poll_host(frame));
    } else if (!state.predictor && state.locked([&] { return state.guest->adopted().has_value(); })) {
        if (encode(state.guest->adopted()->settings) != state.settings) {
            state.ending = fail("this game's cairn.json is not the host's");
            return {};
        }
        state.locked([&] { state.guest->ask_for_state(); });
    }
    CAIRN_TRY(state.take_arrivals());

    NetStatus& status = net_service(*state.world).status;
    state.locked([&] {
        status = state.node->status;
        state.clock = state.node->clock();
    });
    std::ranges::for_each(state.locked([&] { return std::exchange(state.node->mismatches, {}); }),
                          state.hooks.mismatched);
    if (const auto& predictor = state.predictor) {
        status.delay = input_delay(status, state.world->tick_length);
        status.rollbacks = static_cast<double>(predictor->rollbacks());
        status.predicted = static_cast<int>(predictor->present() - predictor->confirmed());
        status.players =
            state.host != nullptr
                ? status.players
                : static_cast<int>(std::ranges::count_if(predictor->last_input().players,
                                                         [](const auto& player) { return player.has_value(); }));
    }
    // The frames that came before a host's goodbye are still played.
    state.has_host_ended = ending.has_value();
    if (ending &&
        (!state.predictor || state.predictor->confirmed() >=
                                 std::min(state.predictor->known(), state.limits.last_frame.value_or(max_frame)))) {
        state.ending = ending;
    }
    return {};
}

bool Match::is_playing() const {
    return state_->predictor.has_value();
}

int Match::steps_due() const {
    // Any more are caught up without the local parts.
    constexpr std::int64_t most = 4;
    const State& state = *state_;
    if (!state.predictor || (!state.clock && !state.has_host_ended)) {
        return 0;
    }
    return state.has_host_ended ? 1
                                : static_cast<int>(std::clamp<std::int64_t>(
                                      std::llround(std::floor(*state.clock)) - state.stepped, 0, most));
}

double Match::blend() const {
    const State& state = *state_;
    return state.predictor && state.clock
               ? std::clamp(*state.clock - static_cast<double>(state.predictor->present()), 0.0, 1.0)
               : 1;
}

void Match::State::send_input(std::int64_t frame) {
    PlayerInput input = world->input.resolve_own();
    input.ui_scale = own_ui_scale(*world);
    input.devices.language = own_language(*world);
    messages_under_way += std::ssize(input.devices.messages);
    unsent = unsent ? merged(*unsent, std::move(input)) : std::move(input);
    // A delay that has shrunk by one is left, so that one which wavers loses no tick.
    if (frame >= sent && net_service(*world).local_player > 0) {
        sent = std::max(frame, sent + 1);
        predictor->add_own(sent, *unsent);
        locked([&] { node->send_input(sent, *unsent); });
        unsent.reset();
    }
}

Status Match::step(const InputRecord& devices) {
    // In seconds.
    constexpr double longest_guess = 0.5;
    constexpr double longest_catch_up = 0.05;
    State& state = *state_;
    Predictor& predictor = *state.predictor;
    const std::int64_t now = state.has_host_ended ? predictor.known() : std::llround(std::floor(*state.clock));
    state.stepped = state.has_host_ended ? now : now - steps_due() + 1;
    const bool is_server = state.host != nullptr && net_service(*state.world).local_player == 0;
    const Predictor::Goal goal{
        .frame = std::min(state.stepped, state.limits.last_frame.value_or(max_frame)),
        .most_predicted = is_server ? 0 : std::llround(longest_guess / state.world->tick_length),
        .has_time = [&, start = state.network->now()] { return state.network->now() - start < longest_catch_up; },
    };
    state.unticked.add(++state.steps_taken, {devices});
    if (!state.next_devices) {
        state.next_devices = state.unticked.take(state.steps_taken).devices;
    }
    const Result<bool> has_ticked = predictor.advance(goal, *state.next_devices);
    CAIRN_TRY(has_ticked);
    if (*has_ticked) {
        state.next_devices.reset();
        state.send_input(state.stepped + net_service(*state.world).status.delay);
    } else if (state.stepped > goal.frame) {
        // It only waits for its last frames, and the others need not wait for it.
        state.sent = std::max(state.sent + 1, state.stepped + net_service(*state.world).status.delay);
        state.locked([&] { state.node->send_input(state.sent, released(state.world->input.resolve_own())); });
    }
    return state.write_saves();
}

std::int64_t Match::confirmed_frame() const {
    return state_->predictor->confirmed();
}

const std::optional<Status>& Match::ending() const {
    return state_->ending;
}

bool Match::has_undelivered_messages() const {
    return is_playing() && (state_->messages_under_way > 0 || !net_service(*state_->world).outbox.empty());
}

Status Match::settle() {
    return state_->predictor ? state_->predictor->stop() : Status();
}

std::size_t Match::bytes_sent() const {
    return state_->locked([&] { return state_->node->bytes_sent; });
}

struct HostFinder::State {
    std::shared_ptr<Network> network;
    GameSearch search;
};

HostFinder::HostFinder() = default;
HostFinder::~HostFinder() = default;

Status HostFinder::search(std::shared_ptr<Network> network, const std::string& address, const GameDescription& game) {
    return GameSearch::start(*network, address, discovery_key(game)).transform([&](GameSearch&& started) {
        state_ = std::make_unique<State>(std::move(network), std::move(started));
    });
}

void HostFinder::update(std::vector<FoundGame>& games) {
    if (state_ && !state_->search.update(games)) {
        state_.reset();
    }
}

} // namespace cairn
