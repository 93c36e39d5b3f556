#include <cairn/visuals/model_changes.hpp>

#include <cairn/visuals/model.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

/// The changes that the world's tracker has not polled yet.
struct ModelChangeLog {
    explicit ModelChangeLog(World& world) : watcher(world.transforms.add_watcher(/*reports_new=*/false)) {}

    /// Adds the Models that this frame shows away from their simulated poses, and those that the last frame did.
    void add_frame_writes(World& world, std::vector<Entity>& moved) {
        const NativeStore<Model>& models = store_of<Model>(world);
        std::vector<Entity> current;
        for (const auto& [root, pose] : world.transforms.written_in_frame()) {
            world.hierarchy.walk(root, [&](Entity entity) {
                if (is_marked(entity)) {
                    return false;
                }
                marks.ensure(entity.index) = 1;
                current.push_back(entity);
                return true;
            });
        }
        moved.append_range(written_in_frame);
        std::erase_if(moved, [&](Entity entity) { return is_marked(entity); });
        for (const Entity entity : current) {
            marks[entity.index] = 0;
        }
        std::erase_if(current, [&](Entity entity) { return !models.has(entity); });
        moved.append_range(current);
        written_in_frame = std::move(current);
    }

    bool is_marked(Entity entity) const { return marks.contains(entity.index) && marks[entity.index] != 0; }

    Transforms::Watcher watcher;
    std::shared_ptr<void> token;
    std::vector<Entity> changed;
    std::vector<Entity> written_in_frame;
    /// By entity index. All zero between calls.
    SignedArray<std::uint8_t> marks;
};

} // namespace

const ModelChanges& ModelChangeTracker::poll(World& world) {
    ModelChangeLog& change_log = world.ensure_service<ModelChangeLog>(world);
    changes_.changed.clear();
    changes_.restarted = !change_log.token || token_.lock() != change_log.token;
    if (changes_.restarted) {
        change_log.token = std::make_shared<char>();
        token_ = change_log.token;
        change_log.changed.clear();
        store_of<Model>(world).each([&](Entity entity, const Model&) { change_log.changed.push_back(entity); });
    }
    changes_.changed.swap(change_log.changed);
    for (const Entity entity :
         std::exchange(world.hierarchy.shown_changes, std::vector<Entity>()).value_or(std::vector<Entity>())) {
        if (world.entities.exists(entity) && store_of<Model>(world).has(entity)) {
            changes_.changed.push_back(entity);
        }
    }
    world.transforms.take_moved(change_log.watcher, changes_.moved);
    change_log.add_frame_writes(world, changes_.moved);

    for (const std::vector<Entity>* entities : {&changes_.changed, &changes_.moved}) {
        for (const Entity entity : *entities) {
            if (world.entities.exists(entity)) {
                world.transforms.watch(change_log.watcher, entity);
            }
        }
    }
    return changes_;
}

void report_model_change(World& world, Entity entity) {
    auto* change_log = world.service<ModelChangeLog>();
    if (change_log != nullptr && (change_log->changed.empty() || change_log->changed.back() != entity)) {
        change_log->changed.push_back(entity);
    }
}

void mark_model_changed(World& world, Entity entity) {
    NativeStore<Model>& models = store_of<Model>(world);
    models.mark_changed(models.slot_of(entity));
    report_model_change(world, entity);
}

} // namespace cairn
