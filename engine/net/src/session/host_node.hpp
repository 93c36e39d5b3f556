#pragma once

#include "input_relay.hpp"
#include "link/connection.hpp"
#include "node.hpp"

namespace cairn {

/// Admits guests, relays everyone's input, and compares their hashes with its own.
class HostNode final : public Node {
public:
    /// `options` have a code and `max_players`. Unless it `has_player`, it is a server.
    static Result<std::unique_ptr<HostNode>> open(Network& network, const HostOptions& options,
                                                  const GameDescription& game, bool has_player);

    HostNode(Network& network, std::unique_ptr<Port> port, std::unique_ptr<DtlsContext> dtls, HostOptions options,
             const GameDescription& game);

    void pump() override;
    std::optional<double> clock() const override { return relay_.clock(network_.now()); }
    void send_input(std::int64_t frame, const PlayerInput& input) override;
    void report_hashes(std::int64_t frame, const Checkpoint& hashes) override;
    void close() override;
    bool is_closed() const override { return guests_.empty(); }

    /// Whether enough players have come, so that its world should stop and go online.
    bool can_begin() const;
    /// Its world is online after this frame. `start_time` is for `OnlineInput`.
    void begin(std::int64_t frame, double start_time);
    /// Whether a guest waits for `provide_state`.
    bool needs_state() const;
    /// A save of a frame that is not before the last `note_progress`.
    void provide_state(std::int64_t frame, const std::string& bytes);
    /// Its world has run the confirmed frames up to this one.
    void note_progress(std::int64_t frame);
    void add_save(OnlineInput::SaveOutcome outcome) { relay_.add_save(std::move(outcome)); }

private:
    struct Guest {
        enum class Stage : std::uint8_t { unknown, welcomed, wants_state, loading, playing, leaving };

        Connection connection;
        Stage stage = Stage::unknown;
        /// Zero for a spectator.
        int player = 0;
        std::uint64_t token = 0;
        /// The last input that it sent, and that it was sent.
        PlayerInput last_input;
        std::shared_ptr<const OnlineInput> last_frame;
        std::uint32_t state_count = 0;
        /// Those of frames that this machine's world has not reached.
        std::deque<message::Hashes> hashes;
        std::string mismatch;
        /// When it was last sent a state, or began to leave.
        double since = -1e9;
        /// Each falls with time, and is limited.
        double recent_bytes = 0;
        double recent_states = 0;

        std::string name() const;
    };

    void receive(const Datagram& datagram, double now);
    void greet(const Datagram& datagram, double now);
    Status read_messages(Guest& guest, double now);
    Status handle(Guest& guest, Message message, double now);
    Status admit(Guest& guest, const message::Hello& hello);
    Status take_input(Guest& guest, const message::Input& input, double now);
    void compare_hashes(Guest& guest);
    void dismiss(Guest& guest, const std::string& reason, std::string_view what_happened);
    /// Returns false once it is to be forgotten.
    bool tend(Guest& guest, double now, double elapsed);
    void start_if_ready(double now);
    void relay_frames(double now);
    static void send_frame(Guest& guest, const std::shared_ptr<const OnlineInput>& frame);
    int count_players(Guest::Stage from) const;

    Network& network_;
    std::unique_ptr<Port> port_;
    std::unique_ptr<DtlsContext> dtls_;
    HostOptions options_;
    std::string engine_;
    message::Welcome welcome_;
    double tick_length_;
    InputRelay relay_;
    /// Answers unknown senders, so that they take no memory.
    std::unique_ptr<DtlsSession> greeter_;
    std::map<SocketAddress, Guest> guests_;
    /// By player: the token of whoever last had that number.
    std::array<std::uint64_t, max_players> tokens_{};
    /// The frames after `progress_`.
    std::deque<std::shared_ptr<const OnlineInput>> history_;
    std::optional<std::int64_t> progress_;
    double start_time_ = 0;
    std::map<std::int64_t, Checkpoint> own_hashes_;
    double pumped_at_;
    double recent_handshakes_ = 0;
    bool is_closing_ = false;
};

} // namespace cairn
