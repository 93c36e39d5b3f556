#include "stage.hpp"

#include <cairn/import/image.hpp>
#include <cairn/schema/json.hpp>
#include <cairn/visuals/visuals.hpp>
#include <cairn/world/spawn.hpp>

#include <SDL3/SDL_stdinc.h>

#include <algorithm>

namespace cairn {

void use_checked_software_driver() {
    SDL_setenv_unsafe("CAIRN_GPU", "software", 1);
    SDL_setenv_unsafe("CAIRN_VALIDATE", "1", 1);
}

Stage::Stage() {
    use_checked_software_driver();
    ok(add_visuals(world));
    ok(add_ui(world));
    testing::internal::CaptureStdout();
}

Stage::~Stage() {
    renderer.reset();
    const std::string said = testing::internal::GetCapturedStdout();
    EXPECT_TRUE(said.empty()) << said;
}

void Stage::restart(const RendererOptions& options) {
    renderer.reset();
    renderer = ok(Renderer::create(options));
}

Entity Stage::add(std::string_view json) {
    return ok(spawn(world, ok(parse_json(json, "test"))));
}

void Stage::set(Entity entity, std::string_view part, std::string_view field, std::string_view json) {
    PartStore& store = *ok(world.parts.find(part));
    const auto& fields = store.schema().fields;
    const std::size_t index = std::ranges::find(fields, field, &Field::name) - fields.begin();
    ok(set_field(world, entity, store, index, ok(parse_json(json, "test")), entity_lookup(world)));
}

Entity Stage::add_flat_view() {
    add(R"({"Environment": {"ambient": [0, 0, 0], "background": [0, 0, 0]}})");
    return add(R"({"position": [0, 0, 10], "Camera": {"projection": "orthographic", "tonemap": "none"}})");
}

void Stage::add_image(const std::string& name, glm::ivec2 size, const std::function<glm::ivec3(int, int)>& color) {
    Image image{size.x, size.y};
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            const glm::vec<3, std::uint8_t> texel(color(x, y));
            image.pixels.insert(image.pixels.end(), {texel.r, texel.g, texel.b, 255});
        }
    }
    folder.write(name + ".png", ok(encode_png(image)));
    ok(assets.open({.root = folder.path(), .importers = {import_image}}));
}

FrameCounts Stage::draw() {
    if (!renderer) {
        restart({});
    }
    const FrameCounts counts = ok(renderer->draw(request));
    picture = ok(renderer->read_back());
    return counts;
}

Vec3 Stage::at(int x, int y) const {
    const auto channel = [&](int index) {
        return srgb_to_linear(picture.pixels.at(4 * (y * picture.width + x) + index) / 255.0);
    };
    return {channel(0), channel(1), channel(2)};
}

Extent Stage::extent(int channel) const {
    Extent found{.from = {picture.width, picture.height}};
    for (int y = 0; y < picture.height; ++y) {
        for (int x = 0; x < picture.width; ++x) {
            if (picture.pixels[4 * (y * picture.width + x) + channel] > 127) {
                found = {glm::min(found.from, {x, y}), glm::max(found.to, {x + 1, y + 1})};
            }
        }
    }
    return found.to.x > 0 ? found : Extent();
}

} // namespace cairn
