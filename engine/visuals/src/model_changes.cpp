#include <cairn/visuals/model_changes.hpp>

#include <cairn/visuals/visuals.hpp>
#include <cairn/world/native_part.hpp>

namespace cairn {
namespace {

struct Journal {
    explicit Journal(World& world) : watcher(world.transforms.add_watcher(/*hears_of_new=*/false)) {}

    /// Adds the Models that this frame shows away from where the simulation has them, and those that the last did.
    void add_previewed(World& world, std::vector<Entity>& moved) {
        const NativeStore<Model>& models = store_of<Model>(world);
        std::vector<Entity> now;
        for (const auto& [root, pose] : world.transforms.previewed()) {
            world.hierarchy.walk(root, [&](Entity entity) {
                if (is_marked(entity)) {
                    return false;
                }
                marks.resize(std::max<std::size_t>(marks.size(), entity.index + 1));
                marks[entity.index] = true;
                now.push_back(entity);
                return true;
            });
        }
        moved.append_range(previewed);
        std::erase_if(moved, [&](Entity entity) { return is_marked(entity); });
        for (const Entity entity : now) {
            marks[entity.index] = false;
        }
        std::erase_if(now, [&](Entity entity) { return !models.has(entity); });
        moved.append_range(now);
        previewed = std::move(now);
    }

    bool is_marked(Entity entity) const { return entity.index < marks.size() && marks[entity.index]; }

    Transforms::Watcher watcher;
    std::shared_ptr<void> ticket;
    std::vector<Entity> changed;
    std::vector<Entity> previewed;
    /// By entity index. All false between calls.
    std::vector<bool> marks;
};

} // namespace

const ModelChanges& ModelFollower::catch_up(World& world) {
    auto* found = world.service<Journal>();
    Journal& journal = found != nullptr ? *found : world.add_service<Journal>(world);
    changes_.changed.clear();
    changes_.restarted = !journal.ticket || ticket_.lock() != journal.ticket;
    if (changes_.restarted) {
        journal.ticket = std::make_shared<char>();
        ticket_ = journal.ticket;
        journal.changed.clear();
        store_of<Model>(world).each([&](Entity entity, const Model&) { journal.changed.push_back(entity); });
    }
    changes_.changed.swap(journal.changed);
    world.transforms.take_moved(journal.watcher, changes_.moved);
    journal.add_previewed(world, changes_.moved);

    for (const std::vector<Entity>* entities : {&changes_.changed, &changes_.moved}) {
        for (const Entity entity : *entities) {
            if (world.entities.exists(entity)) {
                world.transforms.watch(journal.watcher, entity);
            }
        }
    }
    return changes_;
}

void note_model_change(World& world, Entity entity) {
    auto* journal = world.service<Journal>();
    if (journal != nullptr && (journal->changed.empty() || journal->changed.back() != entity)) {
        journal->changed.push_back(entity);
    }
}

} // namespace cairn
