#include "dtls.hpp"

#include <cairn/core/text.hpp>

#include <mbedtls/ctr_drbg.h>
#include <mbedtls/entropy.h>
#include <mbedtls/pkcs5.h>
#include <mbedtls/ssl.h>
#include <mbedtls/ssl_cookie.h>
#include <psa/crypto.h>

#include <cstring>
#include <random>
#include <utility>

namespace cairn {
namespace {

const unsigned char* bytes_of(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

} // namespace

std::uint64_t secure_random() {
    std::random_device source;
    return static_cast<std::uint64_t>(source()) << 32U | source();
}

std::string make_code() {
    constexpr std::string_view letters = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    std::string code;
    for (int index = 0; index < 20; ++index) {
        code += index > 0 && index % 5 == 0 ? "-" : "";
        code += letters[secure_random() % letters.size()];
    }
    return code;
}

struct DtlsContext::State {
    mbedtls_entropy_context entropy{};
    mbedtls_ctr_drbg_context random{};
    mbedtls_ssl_cookie_ctx cookies{};
    mbedtls_ssl_config config{};
    /// A client offers this as a second protocol, so that its greeting is larger than the host's whole answer.
    std::string padding = std::string(250, '.');
    std::array<const char*, 3> protocols{"cairn", padding.c_str(), nullptr};
};

DtlsContext::DtlsContext() : state_(std::make_unique<State>()) {
    mbedtls_entropy_init(&state_->entropy);
    mbedtls_ctr_drbg_init(&state_->random);
    mbedtls_ssl_cookie_init(&state_->cookies);
    mbedtls_ssl_config_init(&state_->config);
}

DtlsContext::~DtlsContext() {
    mbedtls_ssl_config_free(&state_->config);
    mbedtls_ssl_cookie_free(&state_->cookies);
    mbedtls_ctr_drbg_free(&state_->random);
    mbedtls_entropy_free(&state_->entropy);
}

Result<std::unique_ptr<DtlsContext>> DtlsContext::create(std::string_view code, bool is_server) {
    static constexpr std::array suites{MBEDTLS_TLS_ECDHE_PSK_WITH_CHACHA20_POLY1305_SHA256, 0};
    static constexpr std::array<std::uint16_t, 2> groups{MBEDTLS_SSL_IANA_TLS_GROUP_X25519, 0};
    constexpr std::string_view name = "cairn";
    constexpr unsigned key_rounds = 10000;
    std::string password = lower_case(code);
    std::erase_if(password, [](char letter) { return std::string_view(" -\t\r\n").contains(letter); });
    if (password.empty()) {
        return fail("the code is empty");
    }
    std::unique_ptr<DtlsContext> context(new DtlsContext());
    State& state = *context->state_;
    mbedtls_ssl_config* config = &state.config;
    std::array<unsigned char, 32> key{};
    const bool is_made =
        psa_crypto_init() == PSA_SUCCESS &&
        mbedtls_ctr_drbg_seed(&state.random, mbedtls_entropy_func, &state.entropy, nullptr, 0) == 0 &&
        mbedtls_ssl_cookie_setup(&state.cookies, mbedtls_ctr_drbg_random, &state.random) == 0 &&
        mbedtls_pkcs5_pbkdf2_hmac_ext(MBEDTLS_MD_SHA256, bytes_of(password), password.size(), bytes_of(name),
                                      name.size(), key_rounds, key.size(), key.data()) == 0 &&
        mbedtls_ssl_config_defaults(config, is_server ? MBEDTLS_SSL_IS_SERVER : MBEDTLS_SSL_IS_CLIENT,
                                    MBEDTLS_SSL_TRANSPORT_DATAGRAM, MBEDTLS_SSL_PRESET_DEFAULT) == 0 &&
        mbedtls_ssl_conf_psk(config, key.data(), key.size(), bytes_of(name), name.size()) == 0 &&
        mbedtls_ssl_conf_alpn_protocols(config, state.protocols.data()) == 0;
    if (!is_made) {
        return fail("encryption cannot be set up");
    }
    mbedtls_ssl_conf_rng(config, mbedtls_ctr_drbg_random, &state.random);
    mbedtls_ssl_conf_ciphersuites(config, suites.data());
    mbedtls_ssl_conf_groups(config, groups.data());
    mbedtls_ssl_conf_session_tickets(config, MBEDTLS_SSL_SESSION_TICKETS_DISABLED);
    mbedtls_ssl_conf_handshake_timeout(config, 250, 4000);
    mbedtls_ssl_conf_dtls_cookies(config, mbedtls_ssl_cookie_write, mbedtls_ssl_cookie_check, &state.cookies);
    return context;
}

struct DtlsSession::State {
    static State& of(void* pointer) { return *static_cast<State*>(pointer); }

    static int write(void* self, const unsigned char* bytes, std::size_t size) {
        of(self).outgoing.emplace_back(reinterpret_cast<const char*>(bytes), size);
        return static_cast<int>(size);
    }

    static int read(void* self, unsigned char* bytes, std::size_t size) {
        const std::string_view datagram = std::exchange(of(self).incoming, {});
        return datagram.empty() ? MBEDTLS_ERR_SSL_WANT_READ
                                : static_cast<int>(datagram.copy(reinterpret_cast<char*>(bytes), size));
    }

    static void set_timer(void* self, std::uint32_t first_ms, std::uint32_t last_ms) {
        State& state = of(self);
        state.deadlines = last_ms == 0
                              ? std::nullopt
                              : std::optional(std::pair(state.now + first_ms / 1e3, state.now + last_ms / 1e3));
    }

    static int timer_stage(void* self) {
        const State& state = of(self);
        if (!state.deadlines) {
            return -1;
        }
        return state.now >= state.deadlines->second ? 2 : static_cast<int>(state.now >= state.deadlines->first);
    }

    void shake_hands() {
        const int result = mbedtls_ssl_handshake(&ssl);
        if (result == 0) {
            stage = Stage::open;
        } else if (result == MBEDTLS_ERR_SSL_WANT_READ) {
            // It has answered a greeting that bore a valid cookie.
            stage = outgoing.empty() ? stage : Stage::shaking_hands;
        } else if (stage != Stage::unverified) {
            const bool is_refusal =
                result == MBEDTLS_ERR_SSL_FATAL_ALERT_MESSAGE || result == MBEDTLS_ERR_SSL_INVALID_MAC;
            stage = is_refusal ? Stage::refused : Stage::broken;
        } else if (result != MBEDTLS_ERR_SSL_HELLO_VERIFY_REQUIRED) {
            outgoing.clear();
        }
    }

    mbedtls_ssl_context ssl{};
    Stage stage = Stage::shaking_hands;
    double now = 0;
    std::optional<std::pair<double, double>> deadlines;
    std::string_view incoming;
    std::vector<std::string> outgoing;
};

DtlsSession::DtlsSession(DtlsContext& context) : state_(std::make_unique<State>()) {
    mbedtls_ssl_context* ssl = &state_->ssl;
    mbedtls_ssl_init(ssl);
    if (mbedtls_ssl_setup(ssl, &context.state_->config) != 0) {
        throw std::bad_alloc();
    }
    mbedtls_ssl_set_bio(ssl, state_.get(), State::write, State::read, nullptr);
    mbedtls_ssl_set_timer_cb(ssl, state_.get(), State::set_timer, State::timer_stage);
}

DtlsSession::~DtlsSession() {
    mbedtls_ssl_free(&state_->ssl);
}

void DtlsSession::expect(const SocketAddress& peer) {
    const std::string name = to_string(peer);
    const bool is_ready = mbedtls_ssl_session_reset(&state_->ssl) == 0 &&
                          mbedtls_ssl_set_client_transport_id(&state_->ssl, bytes_of(name), name.size()) == 0;
    state_->stage = is_ready ? Stage::unverified : Stage::broken;
    state_->outgoing.clear();
}

std::vector<std::string> DtlsSession::receive(std::string_view datagram, double now) {
    State& state = *state_;
    state.incoming = datagram;
    state.now = now;
    if (state.stage < Stage::open) {
        state.shake_hands();
    }
    std::vector<std::string> texts;
    std::array<unsigned char, 2048> buffer;
    while (state.stage == Stage::open && !datagram.empty()) {
        const int size = mbedtls_ssl_read(&state.ssl, buffer.data(), buffer.size());
        if (size <= 0) {
            state.stage = size == MBEDTLS_ERR_SSL_WANT_READ || size == 0 ? state.stage : Stage::broken;
            break;
        }
        texts.emplace_back(reinterpret_cast<const char*>(buffer.data()), size);
    }
    state.incoming = {};
    return texts;
}

void DtlsSession::send(std::string_view plain) {
    if (mbedtls_ssl_write(&state_->ssl, bytes_of(plain), plain.size()) < 0) {
        state_->stage = Stage::broken;
    }
}

std::vector<std::string> DtlsSession::take_datagrams() {
    return std::exchange(state_->outgoing, {});
}

DtlsSession::Stage DtlsSession::stage() const {
    return state_->stage;
}

} // namespace cairn
