#include "function_tables.hpp"

#include <cairn/api/asset_access.hpp>
#include <cairn/assets/types/data.hpp>
#include <cairn/core/hash.hpp>
#include <cairn/core/random.hpp>
#include <cairn/schema/json.hpp>

namespace cairn {
namespace {

Result<Asset<DataFile>> load_data(const Self& self, const AssetId& id) {
    AssetLibrary& assets = self.world.assets;
    if (const Status found = assets.find(DataFile::asset_type(), id.text); !found) {
        return fail("{}. A file is data if it is in a folder called `data`, or a script spells out its ID",
                    found.error().message);
    }
    return assets.load<DataFile>(id.text);
}

/// Its value, and whether it is a table.
Result<Value> read_data(const Self& self, const AssetId& id) {
    return load_data(self, id).and_then([](const Asset<DataFile>& file) {
        return file->value().transform(
            [&](Value&& value) { return Value(Map{{"value", std::move(value)}, {"is_table", file->is_table()}}); });
    });
}

/// It is -1 for a file that has gone.
double data_revision(const Self& self, const AssetId& id) {
    const Result<Asset<DataFile>> file = self.world.assets.load<DataFile>(id.text);
    return file ? static_cast<double>((*file)->revision) : -1;
}

/// Why a table with this key is neither. Its numbers come first, in order.
std::string describe_misfit(const Map& table, const Value& key) {
    std::size_t count = 0;
    while (count < table.size() && table[count].key == Value(static_cast<double>(count + 1))) {
        ++count;
    }
    if (count == 0 || count == table.size()) {
        return fmt("the key {}", describe(key));
    }
    return fmt("the key {} after {} items", describe(table[count].key), count);
}

Status check_for_json(const Value& value) {
    if (const auto* list = value.get_if<List>()) {
        for (const Value& item : *list) {
            if (Status checked = check_for_json(item); !checked) {
                return in_field(std::move(checked.error()), fmt("[{}]", &item - list->data() + 1));
            }
        }
    } else if (const auto* map = value.get_if<Map>()) {
        for (const auto& [key, item] : *map) {
            if (key.get_if<std::string>() == nullptr) {
                return fail("JSON has lists with no gaps and tables with strings for keys, and this one has {}",
                            describe_misfit(*map, key));
            }
            if (Status checked = check_for_json(item); !checked) {
                return in_field(std::move(checked.error()), key.as<std::string>());
            }
        }
    } else if (const auto* number = value.get_if<double>(); value.get_if<Entity>() != nullptr ||
                                                            value.get_if<ScriptObject>() != nullptr ||
                                                            (number != nullptr && !std::isfinite(*number))) {
        return fail("JSON cannot hold {}", describe(value));
    }
    return {};
}

Result<std::string> encode_json(const Self& /*self*/, const Value& value, std::optional<bool> indented) {
    return check_for_json(value).transform([&] { return indented == true ? to_json(value) : to_json_line(value); });
}

Result<Value> decode_json(const Self& /*self*/, const std::string& text) {
    Result<Value> value = parse_external_json(text);
    return value ? value : fail("line {} of the text: {}", value.error().line, value.error().message);
}

/// Perlin's gradient noise (2002), from about -1 to 1.
double noise_octave(const Vec3& point, std::uint64_t seed) {
    const Vec3 cell = glm::floor(point);
    const Vec3 within = point - cell;
    const Vec3 eased = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 side(corner & 1, corner >> 1 & 1, corner >> 2);
        const glm::u64vec3 place(glm::i64vec3(cell + side));
        const std::uint64_t bits =
            Random{seed + place.x * 0xD1B54A32D192ED03U + place.y * 0xABC98388FB8FAC03U + place.z * 0x8CB92BA72F3D8DD7U}
                .next_bits();
        const Vec3 gradient = Vec3(bits & 0xFFFFU, bits >> 16U & 0xFFFFU, bits >> 32U & 0xFFFFU) / 32767.5 - 1.0;
        const Vec3 weights = glm::mix(1.0 - eased, eased, side);
        sum += glm::dot(gradient, within - side) * weights.x * weights.y * weights.z;
    }
    return 1.6 * sum;
}

Result<double> noise_at(const Self& /*self*/, const Vec3& point, std::optional<int> seed, std::optional<int> octaves) {
    constexpr int max_octaves = 16;
    const int count = octaves.value_or(1);
    if (count < 1 || count > max_octaves) {
        return fail("octaves: expected 1 to {}, got {}", max_octaves, count);
    }
    if (!(glm::length(point) < 1e12)) {
        return fail("point: it must be within 1e12 of zero");
    }
    Random random{static_cast<std::uint64_t>(seed.value_or(0))};
    double sum = 0;
    double squares = 0;
    for (int octave = 0; octave < count; ++octave) {
        // The shift keeps whole numbers off the lattice, where the noise is zero.
        const double scale = 1 << octave;
        const Vec3 shift{0.25 + random.next() / 2, 0.25 + random.next() / 2, 0.25 + random.next() / 2};
        sum += noise_octave(point * scale + shift, random.next_bits()) / scale;
        squares += 1 / (scale * scale);
    }
    return std::clamp(sum / std::sqrt(squares), -1.0, 1.0);
}

double hashed_seed(const Self& /*self*/, const Value& seed) {
    Hasher hasher;
    hash(hasher, seed);
    return static_cast<double>(hasher.finish() >> 12U);
}

double random_at(const Self& /*self*/, double seed, double count) {
    const auto bits = [](double number) { return Random{std::bit_cast<std::uint64_t>(number)}.next_bits(); };
    return Random{bits(seed) + 3 * bits(count)}.next();
}

} // namespace

std::vector<Function> data_functions() {
    using enum Effect;
    return {
        function<encode_json>("json.encode", {"value", "indented"}, reads,
                              "Booleans, numbers, strings, vectors and tables of them as JSON, with keys in order."),
        function<decode_json>("json.decode", {"text"}, reads, "The value of a JSON text. `null` is nil."),
        function<noise_at>(
            "noise", {"point", "seed", "octaves"}, reads,
            "Smooth noise from -1 to 1, with hills about 1 apart. Each further octave adds detail of half the size."),
        function<read_data>("runtime.read_data", {"id"}, reads, ""),
        function<data_revision>("runtime.data_revision", {"id"}, reads, ""),
        function<hashed_seed>("runtime.hashed_seed", {"seed"}, reads, ""),
        function<random_at>("runtime.random_at", {"seed", "count"}, reads, ""),
    };
}

} // namespace cairn
