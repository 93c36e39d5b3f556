// What a game sees of sound: Sound, Listener, `cairn.sound` and the settings.
#include "sound_desk.hpp"

#include <cairn/schema/field.hpp>
#include <cairn/world/native_part.hpp>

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

    static const Record& schema() {
        constexpr std::string_view same = "As in a Sound.";
        static const Record record{
            "OneShot",
            "How `cairn.sound.play` plays. With no position and no parent, it is not `spatial`.",
            {
                field<&OneShot::position>("position", "In the world, or from the parent.",
                                          {.unit = "m", .range = Range{-1e15, 1e15}}),
                field<&OneShot::parent>("parent", "An entity that it follows, and ends with."),
                field<&OneShot::volume>("volume", same, volume_limits),
                field<&OneShot::pitch>("pitch", same, pitch_limits),
                field<&OneShot::bus>("bus", same),
                field<&OneShot::radius>("radius", same, distance_limits),
                field<&OneShot::range>("range", same, distance_limits),
                field<&OneShot::priority>("priority", same),
            },
        };
        return record;
    }
};

Result<Entity> play_once(const Self& self, const AssetId& id, std::optional<OneShot> options) {
    World& world = self.world;
    const OneShot shot = std::move(options).value_or(OneShot());
    if (id.text.empty()) {
        return fail("expected the ID of a sound, got an empty one");
    }
    if (shot.parent && !world.entities.alive(shot.parent)) {
        return fail("the parent was destroyed: give a position instead");
    }
    // Before there is an entity to blame.
    AssetRef<SoundFile> file{id.text};
    CAIRN_TRY(file.load(world.assets));
    const Result<std::shared_ptr<LoadedSound>> loaded = desk_of(world).open(world.assets, file);
    if (!loaded) {
        return std::unexpected(loaded.error());
    }
    CAIRN_TRY(desk_of(world).find_bus(shot.bus));

    const Entity entity = create_entity(world, shot.parent);
    world.transforms.edit(entity).position = shot.position.value_or(Vec3(0));
    NativeStore<Sound>& store = store_of<Sound>(world);
    Result<PartStore::Slot> slot = store.add(entity);
    CAIRN_TRY(slot);
    store.at(*slot) = {.asset = std::move(file),
                       .volume = shot.volume,
                       .pitch = shot.pitch,
                       .bus = shot.bus,
                       .spatial = shot.position || shot.parent,
                       .radius = shot.radius,
                       .range = shot.range,
                       .priority = shot.priority,
                       .destroy_at_end = true};
    CAIRN_TRY(start_parts(world, std::array{NewPart{entity, &store}}));
    return entity;
}

Result<double> bus_volume(const Self& self, const std::string& bus) {
    const SoundDesk& desk = desk_of(self.world);
    return desk.find_bus(bus).transform([&](std::size_t index) { return desk.buses[index].volume; });
}

Status set_bus_volume(const Self& self, const std::string& bus, double volume) {
    SoundDesk& desk = desk_of(self.world);
    Result<std::size_t> index = desk.find_bus(bus);
    CAIRN_TRY(index);
    Value checked = volume;
    if (Status within = conform({.kind = Kind::number, .range = *volume_limits.range}, checked); !within) {
        return in_field(std::move(within.error()), "volume");
    }
    desk.buses[*index].volume = volume;
    return {};
}

template <bool Playing>
void rewind(const Self& self) {
    Sound& sound = part_of<Sound>(self);
    sound.playing = Playing;
    sound.time = 0;
    sound.renew(self);
}

double duration(const Self& self) {
    const Sound& sound = part_of<Sound>(self);
    return sound.loaded ? sound.loaded->clip->seconds() : 0;
}

} // namespace

std::vector<Function> sound_functions() {
    using enum Effect;
    return {
        function<play_once>("sound.play", {"id", "options"}, runs_parts,
                            "Plays a sound once. Gives a new entity with a Sound, which is destroyed at its end."),
        function<bus_volume>("sound.get_volume", {"bus"}, reads, "The volume of a bus, such as `master` or `music`."),
        function<set_bus_volume>("sound.set_volume", {"bus", "volume"}, writes, "Changes it, from 0 to 10."),
    };
}

const Record& Sound::schema() {
    static const Record record{
        "Sound",
        "A sound file, played at the entity.",
        {
            field<&Sound::asset>("asset", "A WAV, Ogg, FLAC or MP3 file. Setting another goes to its start."),
            field<&Sound::playing>("playing", "False pauses it. It turns false at the end.", {.role = Role::state}),
            field<&Sound::time>("time", "How far into the file it is. Setting it jumps there.",
                                {.unit = "s", .range = Range{0, 1e6}, .role = Role::state}),
            field<&Sound::loop>("loop", "Whether it goes round again at the end, with no gap."),
            field<&Sound::volume>("volume", "Multiplies the samples.", volume_limits),
            field<&Sound::pitch>("pitch", "2 is an octave higher, and twice as fast.", pitch_limits),
            field<&Sound::bus>("bus", "`effects`, `music`, `interface`, or one that `cairn.json` declares."),
            field<&Sound::spatial>("spatial", "Whether it comes from the entity's place. If not, it is heard as it "
                                              "was recorded, wherever the listener is."),
            field<&Sound::radius>("radius", "It has its full volume this near, and half at twice as far.",
                                  distance_limits),
            field<&Sound::range>("range", "Where it has faded to nothing.", distance_limits),
            field<&Sound::doppler>("doppler", "How far nearing and leaving bend its pitch: 1 is as in air.",
                                   {.range = Range{0, 10}}),
            field<&Sound::priority>("priority", "With more sounds than voices, the highest are heard."),
            field<&Sound::destroy_at_end>("destroy_at_end", "Whether the entity is destroyed when it ends."),
        },
    };
    return record;
}

std::vector<Function> Sound::methods() {
    return {
        function<rewind<true>>("play", {}, Effect::writes, "Plays it from the start."),
        function<rewind<false>>("stop", {}, Effect::writes, "Stops it, and goes back to the start."),
        getter<duration>("duration", "The file's length in seconds, at a pitch of 1."),
    };
}

Status Sound::init(const Self& self) {
    if (Status found = changed(self, FieldId::of<&Sound::bus>()); !found) {
        return in_field(std::move(found.error()), "bus");
    }
    Result<std::shared_ptr<LoadedSound>> file = desk_of(self.world).open(self.world.assets, asset);
    if (!file) {
        return in_field(std::move(file.error()), "asset");
    }
    loaded = std::move(*file);
    renew(self);
    return {};
}

void Sound::shutdown(const Self& self) {
    // A shutdown of the game's may still call `play`, which must find nothing.
    loaded.reset();
    renew(self);
}

Status Sound::changed(const Self& self, FieldId field) {
    SoundDesk& desk = desk_of(self.world);
    if (field.is<&Sound::bus>()) {
        Result<std::size_t> index = desk.find_bus(bus);
        CAIRN_TRY(index);
        bus_index = *index;
    } else if (field.is<&Sound::asset>()) {
        Result<std::shared_ptr<LoadedSound>> file = desk.open(self.world.assets, asset);
        CAIRN_TRY(file);
        if (std::exchange(loaded, *file) != *file) {
            time = 0;
            renew(self);
        }
    } else if (field.is<&Sound::time>() || (field.is<&Sound::playing>() && playing != (playback != nullptr))) {
        renew(self);
    }
    return {};
}

void Sound::renew(const Self& self) {
    if (playback) {
        std::exchange(playback, nullptr)->stage = Playback::Stage::stopped;
    }
    if (playing && loaded) {
        playback = std::make_shared<Playback>(self.entity, loaded->clip, time);
        desk_of(self.world).soundscape.playbacks.push_back(playback);
    }
}

const Record& Listener::schema() {
    static const Record record{
        "Listener",
        "Where sounds are heard from. The newest one that is not hidden counts; with none, the current camera hears.",
        {field<&Listener::facing>("facing", "Whose left and right it has. `camera` suits a third-person hero.")},
    };
    return record;
}

const Record& BusSettings::schema() {
    static const Record record{
        "BusSettings",
        "A group of sounds with one volume.",
        {
            field<&BusSettings::volume>("volume", "At the start.", volume_limits),
            field<&BusSettings::real_time>("real_time", "Whether it goes on as usual while the game is paused or "
                                                        "slowed. If nil, only `music` and `interface` do."),
        },
    };
    return record;
}

const Record& SoundSettings::schema() {
    static const Record record{
        "SoundSettings",
        "How sounds are mixed.",
        {
            field<&SoundSettings::buses>("buses", "Changes to `master`, `effects`, `music` and `interface`, and more "
                                                  "buses of the game's own."),
            field<&SoundSettings::voices>("voices", "How many sounds can be heard at once.", {.range = Range{1, 256}}),
        },
    };
    return record;
}

} // namespace cairn
