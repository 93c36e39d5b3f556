#pragma once

#include "link/connection.hpp"
#include "node.hpp"

namespace cairn {

/// Connects to a host, and connects again when that is lost.
class GuestNode final : public Node {
public:
    static Result<std::unique_ptr<GuestNode>> open(Network& network, const JoinOptions& options, GameDescription game);

    GuestNode(Network& network, const SocketAddress& host, std::unique_ptr<DtlsContext> dtls, JoinOptions options,
              GameDescription game);

    void pump() override;
    std::optional<double> clock() const override;
    void send_input(std::int64_t frame, const PlayerInput& input) override;
    void report_hashes(std::int64_t frame, const Checkpoint& hashes) override;
    void close() override { leave(""); }
    bool is_closed() const override;

    /// The seed and the settings to play with, once the host has admitted this machine and their files agree.
    const std::optional<GameDescription>& adopted() const { return adopted_; }
    /// Call it once the world is set up with those.
    void ask_for_state();
    /// Its world has loaded a state that it took from `arrivals`.
    void note_state_loaded() { ++states_loaded_; }
    void leave(const std::string& reason);

private:
    Status connect(double now);
    Status receive(double now);
    Status handle(Message message);
    Status accept(const message::Welcome& welcome);
    void follow_clock(double now);
    void send(const Message& message);

    Network& network_;
    SocketAddress host_;
    std::unique_ptr<DtlsContext> dtls_;
    JoinOptions options_;
    GameDescription own_;
    std::optional<GameDescription> adopted_;
    std::uint64_t token_ = 0;
    bool wants_state_ = false;
    bool is_leaving_ = false;
    double heard_at_;
    /// The host's clock less this machine's, in frames.
    std::optional<double> clock_offset_;
    double clock_heard_at_ = 0;
    /// Over all connections, and before the present one.
    std::uint32_t states_loaded_ = 0;
    std::uint32_t states_received_ = 0;
    std::uint32_t earlier_states_ = 0;

    // These belong to the present connection.
    std::unique_ptr<Port> port_;
    std::optional<Connection> connection_;
    bool is_welcomed_ = false;
    PlayerInput last_input_;
    /// Null until a state has come.
    std::shared_ptr<const OnlineInput> last_frame_;
};

} // namespace cairn
