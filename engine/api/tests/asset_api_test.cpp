#include "world_fixture.hpp"

#include <cairn/api/api.hpp>
#include <cairn/state/save.hpp>

namespace cairn {
namespace {

class AssetApi : public WorldFixture {
protected:
    AssetApi() { add_world_functions(world); }

    Result<Value> call(Access access, const std::string& name, std::string_view json) {
        const AccessScope scope(world, access);
        const Function& function = *std::ranges::find(world.functions, name, &Function::name);
        EXPECT_TRUE(function.effect == Effect::reads || function.is_allowed_locally) << name;
        List arguments = ok(parse_json(json, "test")).as<List>();
        CAIRN_TRY(conform_arguments(function, arguments, entity_lookup(world)));
        return function.invoke({world, {}}, arguments);
    }
};

TEST_F(AssetApi, LocalCodeChangesOnlyItsOwnAssets) {
    using enum Access;
    EXPECT_EQ(ok(call(local, "texture.new", R"([{"width": 2}])")), Value("made:local:1"));
    EXPECT_EQ(ok(call(shared, "texture.new", R"([{"width": 2}])")), Value("made:1"));
    EXPECT_EQ(error_of(call(local, "texture.set_pixel", R"(["made:local:1", 0, 0, "#ff0000"])")), "no error");
    EXPECT_TRUE(contains(error_of(call(local, "texture.set_pixel", R"(["made:1", 0, 0, "#ff0000"])")),
                         "local code cannot change"));
    EXPECT_TRUE(contains(error_of(call(local, "assets.release", R"(["made:1"])")), "local code cannot release"));
    EXPECT_TRUE(contains(error_of(call(shared, "texture.copy", R"(["made:local:1"])")), "shared code cannot read"));
    EXPECT_TRUE(contains(error_of(call(any, "material.new", R"([{"texture": "made:local:1"}])")),
                         "a shared material cannot use"));
    EXPECT_EQ(ok(call(local, "assets.release", R"(["made:local:1"])")), Value(true));
}

TEST_F(AssetApi, OddAssetsThatAGameCanMakeLoadFromASave) {
    for (const auto& [name, json] : {
             std::pair("mesh.new", R"([{"positions": []}])"),
             {"mesh.new", R"([{"positions": [[0, 0, 0], [0, 0, 0], [0, 0, 0]], "smooth": true}])"},
             {"mesh.new", R"([{"positions": [[1e17, 0, 0], [0, -1e17, 0], [0, 0, 1e-40]],
                              "uvs": [[0, 0], [1e-40, 0], [0, 1e17]]}])"},
             {"mesh.new", R"([{"positions": [[1, 2, 3]], "topology": "points"}])"},
             {"mesh.set", R"(["core:box", {"positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]]}])"},
             {"mesh.copy", R"(["core:sphere"])"},
             {"texture.new", R"([{"width": 16384, "hdr": true, "color": [1e6, 0, 0]}])"},
             {"material.new", R"([{"texture": "made:6"}])"},
             {"assets.release", R"(["made:6"])"},
         }) {
        ok(call(Access::shared, name, json));
    }
    const std::string save = ok(save_world(world));
    AssetLibrary other_assets;
    World other(other_assets);
    add_world_functions(other);
    ok(restore_world(other, save));
    EXPECT_EQ(count_triangles(*ok(other_assets.load<LoadedModel>("core:box"))), 1);
    EXPECT_TRUE(ok(save_world(other)) == save);
}

} // namespace
} // namespace cairn
