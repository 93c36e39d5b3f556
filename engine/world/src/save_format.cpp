// A save is the mark, the format's version, its info, its game, the body (compressed or not), and a checksum.
#include "saved_world.hpp"

#include <cairn/core/compress.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/schema/binary.hpp>
#include <cairn/world/input_bytes.hpp>

#include <algorithm>
#include <cmath>

namespace cairn {
namespace {

constexpr std::uint32_t version = 2;
constexpr std::size_t largest_body = std::size_t{1} << 31U;

/// `Candidate` is `T` or `const T`, so that one list of members serves for writing and for reading.
template <class Candidate, class T>
concept Is = std::same_as<std::remove_const_t<Candidate>, T>;

void members(auto& visit, Is<Pose> auto& pose) {
    visit(pose.position.x, pose.position.y, pose.position.z, pose.rotation.x, pose.rotation.y, pose.rotation.z,
          pose.rotation.w, pose.scale.x, pose.scale.y, pose.scale.z);
}

void members(auto& visit, Is<Entities::Ledger> auto& ledger) {
    visit(ledger.generations, ledger.free, ledger.last_serial);
}

void members(auto& visit, Is<SavedWorld::Node> auto& node) {
    visit(node.index, node.serial, node.parent, node.visible, node.pose, node.name, node.tags);
}

void members(auto& visit, Is<SavedWorld::Column> auto& column) {
    visit(column.field, column.shape);
}

void members(auto& visit, Is<SavedWorld::Parts> auto& parts) {
    visit(parts.type, parts.built_in, parts.columns, parts.owners, parts.values);
}

void members(auto& visit, Is<SavedWorld::Alarm> auto& timer) {
    visit(timer.id, timer.due, timer.ticks, timer.repeats, timer.owner, timer.type, timer.method);
}

void members(auto& visit, Is<SavedWorld> auto& saved) {
    visit(saved.engine, saved.tick, saved.game_ticks, saved.dt, saved.random, saved.input, saved.ledger, saved.nodes,
          saved.parts, saved.timers, saved.properties, saved.keepers, saved.made_assets);
}

struct Writer {
    ByteWriter out;

    void operator()(const auto&... values) { (put(values), ...); }

    void put(double number) { put_number(out, number); }
    void put(const std::string& text) { out.put_all(text); }
    void put(const Value& value) { put_value(out, value); }
    void put(const InputRecord& input) { put_input(out, {}, input); }

    template <class T>
    void put(const T& value) {
        if constexpr (std::integral<T>) {
            out.put_count(static_cast<std::uint64_t>(value));
        } else if constexpr (std::ranges::range<T>) {
            out.put_count(value.size());
            for (const auto& item : value) {
                put(item);
            }
        } else {
            members(*this, value);
        }
    }
};

struct Reader {
    ByteReader in;

    void operator()(auto&... values) { (get(values), ...); }

    void get(double& number) {
        number = get_number(in);
        if (!std::isfinite(number)) {
            in.refuse();
        }
    }
    void get(std::string& text) { text = in.get_text(); }
    void get(Value& value) { value = get_value(in); }
    void get(InputRecord& input) { input = get_input(in, {}); }

    template <class T>
    void get(T& value) {
        if constexpr (std::integral<T>) {
            value = static_cast<T>(in.get_count());
        } else if constexpr (std::ranges::range<T>) {
            for (std::size_t left = in.get_length(); left > 0 && in.ok(); --left) {
                get(value.emplace_back());
            }
        } else {
            members(*this, value);
        }
    }
};

bool entities_are_sound(const SavedWorld& saved, std::vector<bool>& living) {
    const Entities::Ledger& ledger = saved.ledger;
    living.assign(ledger.generations.size(), false);
    std::vector<std::uint64_t> serials;
    for (const SavedWorld::Node& node : saved.nodes) {
        const bool has_its_parent = node.parent == 0 || (node.parent <= living.size() && living[node.parent - 1]);
        if (node.index >= living.size() || living[node.index] || !has_its_parent || node.serial > ledger.last_serial ||
            std::abs(glm::dot(node.pose.rotation, node.pose.rotation) - 1) > 1e-3) {
            return false;
        }
        living[node.index] = true;
        serials.push_back(node.serial);
    }
    std::vector<bool> taken = living;
    for (const std::uint32_t index : ledger.free) {
        if (index >= taken.size() || taken[index]) {
            return false;
        }
        taken[index] = true;
    }
    std::ranges::sort(serials);
    return std::ranges::adjacent_find(serials) == serials.end() && ledger.last_serial < (1ULL << 53U) &&
           saved.nodes.size() + ledger.free.size() == living.size() && !std::ranges::contains(ledger.generations, 0U) &&
           !std::ranges::contains(ledger.generations, Entities::vacant);
}

bool is_sound(const SavedWorld& saved) {
    constexpr std::int64_t latest = 1LL << 52U;
    std::vector<bool> living;
    const auto lives = [&](std::uint32_t index) { return index < living.size() && living[index]; };
    const auto has_owners = [&](const SavedWorld::Parts& parts) { return std::ranges::all_of(parts.owners, lives); };
    Timers::Id last_id = 0;
    const auto can_fire = [&](const SavedWorld::Alarm& timer) {
        return std::exchange(last_id, timer.id) < timer.id && timer.id < latest && timer.ticks >= 1 &&
               timer.ticks < latest && lives(timer.owner) && timer.type < saved.parts.size() && !timer.method.empty();
    };
    return entities_are_sound(saved, living) && std::ranges::all_of(saved.parts, has_owners) &&
           std::ranges::all_of(saved.timers, can_fire) && saved.tick >= 0 && saved.tick < latest &&
           saved.game_ticks >= 0 && saved.game_ticks < latest && saved.dt >= 0 && saved.dt <= 10 &&
           saved.properties.get_if<Map>() != nullptr && saved.keepers.get_if<Map>() != nullptr;
}

struct Envelope {
    Value info;
    Value game;
    bool compressed = false;
    std::string_view body;
};

Result<Envelope> open_envelope(std::string_view bytes) {
    if (!bytes.starts_with(save_mark)) {
        return fail("is not a Cairn save");
    }
    const std::string_view covered = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
    ByteReader in(covered);
    in.take(save_mark.size());
    const auto written = in.get<std::uint32_t>();
    if (written > version) {
        return fail("was written by a newer version of Cairn: its format is {}, and this one reads up to {}", written,
                    version);
    }
    if (ByteReader(bytes.substr(covered.size())).get<std::uint64_t>() != hash_bytes(covered)) {
        return fail("is damaged or cut short");
    }
    Envelope envelope{get_value(in), written >= 2 ? get_value(in) : Value(), in.get<std::uint8_t>() != 0};
    envelope.body = in.take(in.left());
    return in.ok() ? Result<Envelope>(std::move(envelope)) : fail("is damaged");
}

} // namespace

Result<std::string> to_bytes(const SavedWorld& saved, bool compressed) {
    Writer body;
    body(saved);
    if (body.out.bytes.size() > largest_body) {
        return fail("would hold {} bytes, and the limit is 2 GiB", body.out.bytes.size());
    }
    ByteWriter out{std::string(save_mark)};
    out.put(version);
    put_value(out, saved.info);
    put_value(out, saved.game);
    out.put(compressed);
    out.bytes += compressed ? compress(body.out.bytes, 1) : body.out.bytes;
    out.put(hash_bytes(out.bytes));
    return std::move(out.bytes);
}

Result<SavedWorld> saved_world_from(std::string_view bytes) {
    Result<Envelope> envelope = open_envelope(bytes);
    CAIRN_TRY(envelope);
    Result<std::string> unpacked = envelope->compressed ? decompress(envelope->body, largest_body) : std::string();
    CAIRN_TRY(unpacked);
    Reader reader{ByteReader(envelope->compressed ? *unpacked : envelope->body)};
    SavedWorld saved{.info = std::move(envelope->info), .game = std::move(envelope->game)};
    reader(saved);
    if (!reader.in.ok() || !is_sound(saved)) {
        return fail("is damaged");
    }
    return saved;
}

Result<Value> save_info(std::string_view bytes) {
    return open_envelope(bytes).transform([](Envelope&& envelope) { return std::move(envelope.info); });
}

Result<Value> game_of_save(std::string_view bytes) {
    return open_envelope(bytes).transform([](Envelope&& envelope) { return std::move(envelope.game); });
}

} // namespace cairn
