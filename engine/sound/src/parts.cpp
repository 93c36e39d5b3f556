// The script interface of sound: the Sound and Listener parts, `cairn.sound` and the settings.
#include "sound_system.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/schema/field.hpp>
#include <cairn/world/guessed_writes.hpp>
#include <cairn/world/native_part.hpp>

#include <ranges>

namespace cairn {
namespace {

constexpr FieldOptions volume_limits{.range = Range{0, 10}};
constexpr FieldOptions pitch_limits{.range = Range{0.01, 8}};
constexpr FieldOptions distance_limits{.unit = "m", .range = Range{1e-3, 1e7}};

struct OneShot {
    std::optional<Vec3> position;
    Entity parent;
    double volume = Sound().volume;
    double pitch = Sound().pitch;
    std::string bus = Sound().bus;
    double radius = Sound().radius;
    double range = Sound().range;
    int priority = Sound().priority;
    double occlusion = Sound().occlusion;
    double pitch_variation = 0;
    double volume_variation = 0;

    static const Record& schema() {
        constexpr std::string_view same = "As in a Sound.";
        static const Record record{
            "OneShot",
            "The options of `cairn.sound.play`. With no position and no parent, the sound is not `spatial`.",
            {
                field<&OneShot::position>("position", "In world space, or relative to the parent.",
                                          {.unit = "m", .range = Range{-1e15, 1e15}}),
                field<&OneShot::parent>("parent",
                                        "An entity that the sound follows. Destroying that entity ends the sound."),
                field<&OneShot::volume>("volume", same, volume_limits),
                field<&OneShot::pitch>("pitch", same, pitch_limits),
                field<&OneShot::bus>("bus", same),
                field<&OneShot::radius>("radius", same, distance_limits),
                field<&OneShot::range>("range", same, distance_limits),
                field<&OneShot::priority>("priority", same),
                field<&OneShot::occlusion>("occlusion", same, zero_to_one),
                field<&OneShot::pitch_variation>(
                    "pitch_variation", "The pitch is raised or lowered at random, by up to this share.", zero_to_one),
                field<&OneShot::volume_variation>("volume_variation",
                                                  "The volume is lowered at random, by up to this share.", zero_to_one),
            },
        };
        return record;
    }
};

Result<Entity> start_shot(World& world, const AssetId& id, const OneShot& shot) {
    if (id.text.empty()) {
        return fail("expected the ID of a sound, got an empty one");
    }
    if (shot.parent && !world.entities.alive(shot.parent)) {
        return fail("the parent was destroyed: give a position instead");
    }
    // Checks the file and the bus before creating the entity, so that an error leaves nothing behind.
    AssetRef<SoundFile> file{id.text};
    CAIRN_TRY(file.load(world.assets));
    CAIRN_TRY(sound_system_of(world).open(world.assets, file));
    CAIRN_TRY(sound_system_of(world).find_bus(shot.bus));

    const Entity entity = create_entity(world, shot.parent);
    // The tick's first run has played it, and no rewind takes a local sound back.
    if (entity.is_local() && world.rerunning) {
        const AccessScope scope(world, Access::local);
        destroy(world, entity);
        return entity;
    }
    world.transforms.edit(entity).position = shot.position.value_or(Vec3(0));
    NativeStore<Sound>& store = store_of<Sound>(world);
    Result<PartStore::Slot> slot = store.add(entity);
    CAIRN_TRY(slot);
    Variations& variations = sound_system_of(world).variations[std::to_underlying(entity.side())];
    const double quieter = shot.volume_variation > 0 ? shot.volume_variation * variations.draw() : 0;
    const double higher = shot.pitch_variation > 0 ? std::pow(1 + shot.pitch_variation, 2 * variations.draw() - 1) : 1;
    store.at(*slot) = {.asset = std::move(file),
                       .volume = shot.volume * (1 - quieter),
                       .pitch = std::clamp(shot.pitch * higher, pitch_limits.range->min, pitch_limits.range->max),
                       .bus = shot.bus,
                       .spatial = shot.position || shot.parent,
                       .radius = shot.radius,
                       .range = shot.range,
                       .priority = shot.priority,
                       .destroy_at_end = true,
                       .occlusion = shot.occlusion};
    CAIRN_TRY(start_parts(world, std::array{NewPart{entity, &store}}));
    return entity;
}

Result<Entity> play_once(const Self& self, const AssetId& id, std::optional<OneShot> options) {
    const OneShot shot = std::move(options).value_or(OneShot());
    GuessedWrites* guessed = GuessedWrites::for_write(self.world, shot.parent);
    if (guessed == nullptr) {
        return start_shot(self.world, id, shot);
    }
    const auto start = [&] {
        return start_shot(self.world, id, shot).transform([](Entity entity) { return Value(entity); });
    };
    return guessed->call_once(shot.parent, hash_bytes(id.text), start).transform([](const Value& entity) {
        return entity.as<Entity>();
    });
}

Result<Entity> play_one_of(const Self& self, std::vector<AssetId> ids, std::optional<OneShot> options) {
    if (ids.empty()) {
        return fail("expected a list of sounds' IDs, got an empty one");
    }
    // A wrong ID is an error at once, and not only when it comes up.
    for (const AssetId& id : ids) {
        CAIRN_TRY(self.world.assets.find(SoundFile::asset_type(), id.text));
    }
    Variations& variations = sound_system_of(self.world).variations[std::to_underlying(running_side(self.world))];
    // The same sounds in another order are the same set.
    std::ranges::sort(ids, {}, &AssetId::text);
    const int count = static_cast<int>(ids.size());
    const auto [last, is_first] = variations.last_picks.try_emplace(ids.front().text, 0);
    const int skipped = is_first ? 0 : 1;
    last->second =
        (std::clamp(last->second, 0, count - 1) + skipped + static_cast<int>(variations.draw() * (count - skipped))) %
        count;
    return play_once(self, ids[last->second], std::move(options));
}

std::vector<std::string> bus_names(const Self& self) {
    return {std::from_range, std::views::transform(sound_system_of(self.world).buses, &SoundBus::name)};
}

Result<double> bus_volume(const Self& self, const std::string& bus) {
    const SoundSystem& system = sound_system_of(self.world);
    return system.find_bus(bus).transform([&](std::size_t index) { return system.volumes.get()[index]; });
}

Status set_bus_volume(const Self& self, const std::string& bus, double volume) {
    SoundSystem& system = sound_system_of(self.world);
    Result<std::size_t> index = system.find_bus(bus);
    CAIRN_TRY(index);
    Value checked = volume;
    if (Status within = conform({.kind = Kind::number, .range = *volume_limits.range}, checked); !within) {
        return in_field(std::move(within.error()), "volume");
    }
    std::vector<double> volumes = system.volumes.own();
    volumes[*index] = volume;
    system.volumes.set(volumes);
    return {};
}

template <bool Playing>
void go_to_start(const Self& self) {
    if (self.entity.is_local() && self.world.rerunning) {
        return;
    }
    NativeStore<Sound>& sounds = store_of<Sound>(self.world);
    sounds.mark_state_changed(sounds.slot_of(self.entity));
    Sound& sound = *sounds.find(self.entity);
    sound.playing = Playing;
    sound.time = 0;
    sound.restart_playback(self);
}

double duration(const Self& self) {
    const Sound& sound = part_of<Sound>(self);
    return sound.loaded ? sound.loaded->clip->seconds() : 0;
}

} // namespace

std::vector<Function> sound_functions() {
    using enum Effect;
    return {
        allow_local(
            function<play_once>("sound.play", {"id", "options"}, runs_parts,
                                "Plays a sound once. Gives a new entity with a Sound, which is destroyed at its end.")),
        allow_local(function<play_one_of>("sound.play_random", {"ids", "options"}, runs_parts,
                                          "Plays one of several once, and never the same twice in a row.")),
        getter<bus_names>("sound.buses", "The names of the buses, with `master` first."),
        function<bus_volume>("sound.get_volume", {"bus"}, reads, "The volume of a bus, such as `master` or `music`."),
        player_option(function<set_bus_volume>("sound.set_volume", {"bus", "volume"}, writes,
                                               "Sets the volume of a bus, from 0 to 10.")),
    };
}

const Record& Sound::schema() {
    static const Record record{
        "Sound",
        "A sound file, played at the entity.",
        {
            field<&Sound::asset>("asset", "A WAV, Ogg, FLAC or MP3 file. Setting another goes to its start."),
            field<&Sound::playing>("playing", "False pauses the sound. It becomes false at the end.",
                                   {.role = Role::state}),
            field<&Sound::time>("time", "The position in the file. Setting it seeks.",
                                {.unit = "s", .range = Range{0, 1e6}, .role = Role::state}),
            field<&Sound::loop>("loop", "Whether the sound restarts at its end, with no gap."),
            field<&Sound::volume>("volume", "Multiplies the samples.", volume_limits),
            field<&Sound::pitch>("pitch", "2 is an octave higher, and twice as fast.", pitch_limits),
            field<&Sound::bus>("bus", "`effects`, `music`, `interface`, or one that `cairn.json` declares."),
            field<&Sound::spatial>(
                "spatial", "Whether the sound comes from the entity's position. If false, it plays as it was recorded, "
                           "wherever the listener is."),
            field<&Sound::radius>("radius",
                                  "The sound has its full volume within this distance, and half at twice the distance.",
                                  distance_limits),
            field<&Sound::range>("range", "The distance at which the sound has faded to silence.", distance_limits),
            field<&Sound::doppler>("doppler", "The strength of the Doppler effect: 0 is off, and 1 is as in air.",
                                   {.range = Range{0, 10}}),
            field<&Sound::priority>("priority",
                                    "With more sounds than voices, those with the highest priority are heard."),
            field<&Sound::destroy_at_end>("destroy_at_end", "Whether the entity is destroyed when the sound ends."),
            field<&Sound::loop_start>("loop_start", "Where a loop goes back to, so that what comes before plays once.",
                                      {.unit = "s", .range = Range{0, 1e6}, .added_after_release = true}),
            field<&Sound::loop_end>("loop_end", "Where a loop goes back from. The file's end if nil.",
                                    {.unit = "s", .range = Range{1e-3, 1e6}, .added_after_release = true}),
            field<&Sound::in_step>(
                "in_step",
                "Whether it keeps time with others that have this, to the sample. It then starts 60 ms late.",
                {.added_after_release = true}),
            field<&Sound::occlusion>("occlusion", "How much a wall between it and the listener muffles it.",
                                     {.range = Range{0, 1}, .added_after_release = true}),
            field<&Sound::reverb>(
                "reverb",
                "Whether a ReverbZone applies. None does to a sound on a `real_time` bus that is not `spatial`.",
                {.added_after_release = true}),
        },
    };
    return record;
}

std::vector<Function> Sound::methods() {
    return {
        function<go_to_start<true>>("play", {}, Effect::writes, "Plays it from the start."),
        function<go_to_start<false>>("stop", {}, Effect::writes, "Stops it, and goes back to the start."),
        getter<duration>("duration", "The file's length in seconds, at a pitch of 1."),
    };
}

Status Sound::init(const Self& self) {
    if (Status found = changed(self, FieldId::of<&Sound::bus>()); !found) {
        return in_field(std::move(found.error()), "bus");
    }
    Result<std::shared_ptr<LoadedSound>> file = sound_system_of(self.world).open(self.world.assets, asset);
    if (!file) {
        return in_field(std::move(file.error()), "asset");
    }
    loaded = std::move(*file);
    restart_playback(self);
    return {};
}

void Sound::shutdown(const Self& self) {
    // The `shutdown` of a game's part may still call `play`, which must then find no file.
    loaded.reset();
    // `hold_playbacks` is about to take it.
    if (self.world.loading && !self.entity.is_local()) {
        playback.reset();
    }
    restart_playback(self);
}

Status Sound::changed(const Self& self, FieldId field) {
    SoundSystem& system = sound_system_of(self.world);
    if (field.is<&Sound::bus>()) {
        Result<std::size_t> index = system.find_bus(bus);
        CAIRN_TRY(index);
        bus_index = *index;
    } else if (field.is<&Sound::asset>()) {
        Result<std::shared_ptr<LoadedSound>> file = system.open(self.world.assets, asset);
        CAIRN_TRY(file);
        if (std::exchange(loaded, *file) != *file) {
            time = 0;
            restart_playback(self);
        }
    } else if (field.is<&Sound::time, &Sound::loop_start, &Sound::loop_end>() ||
               (field.is<&Sound::playing>() && playing != (playback != nullptr))) {
        restart_playback(self);
    }
    return {};
}

Status Sound::rewound(const Self& self, const ChangedFields& fields) {
    if (fields.has<&Sound::asset, &Sound::bus>()) {
        return init(self);
    }
    restart_playback(self);
    return {};
}

void Sound::restart_playback(const Self& self) {
    if (playback) {
        std::exchange(playback, nullptr)->stage = Playback::Stage::stopped;
    }
    if (playing && loaded) {
        playback = std::make_shared<Playback>(self.entity, loaded->clip, time);
        playback->time = time;
        SoundSystem& system = sound_system_of(self.world);
        if (system.rewind && !self.entity.is_local() && (self.world.loading || self.world.rerunning)) {
            playback->standing = Playback::Standing::provisional;
        }
        system.playback_list.playbacks.push_back(playback);
    }
}

const Record& Variations::schema() {
    static const Record record{
        "Variations",
        "What `cairn.sound` has drawn at random.",
        {field<&Variations::draws>("draws", "", {.range = Range{0, 1e15}}),
         field<&Variations::last_picks>("last_picks", "")},
    };
    return record;
}

const Record& Listener::schema() {
    static const Record record{
        "Listener",
        "The position that sounds are heard from. The newest one that is not hidden is used; with none, the "
        "current camera is.",
        {field<&Listener::facing>("facing",
                                  "Whose orientation decides left and right. `camera` suits a third-person game.")},
    };
    return record;
}

const Record& BusSettings::schema() {
    static const Record record{
        "BusSettings",
        "A group of sounds with one volume.",
        {
            field<&BusSettings::volume>("volume", "The initial volume.", volume_limits),
            field<&BusSettings::real_time>(
                "real_time",
                "Whether the bus plays normally while the game is paused or slowed. If nil, only `music` and "
                "`interface` do."),
        },
    };
    return record;
}

const Record& SoundSettings::schema() {
    static const Record record{
        "SoundSettings",
        "How sounds are mixed.",
        {
            field<&SoundSettings::buses>(
                "buses", "Changes to `master`, `effects`, `music` and `interface`, and the game's own buses."),
            field<&SoundSettings::voices>("voices", "How many sounds can be heard at once.", {.range = Range{1, 256}}),
        },
    };
    return record;
}

} // namespace cairn
