#include "heap.hpp"
#include "packages.hpp"

#include <cairn/core/jobs.hpp>

#include <latch>

namespace cairn {
namespace {

class Loading : public Packages {
protected:
    Loading() {
        game.write("grain.png", "1");
        game.write("chest.glb", "grain.png");
        game.write("oak.material.json", R"({"texture": "game:grain", "roughness": 0.5})");
    }
};

TEST_F(Loading, ThereIsOneCopyAndItGoesWithItsLastUser) {
    Asset<Image> image = ok(open().load<Image>("game:grain"));
    Asset<LoadedMaterial> material = ok(library->load<LoadedMaterial>("game:oak"));
    Asset<LoadedModel> model = ok(library->load<LoadedModel>("game:chest"));
    EXPECT_EQ(material->maps[0], image);
    EXPECT_EQ(model->pieces.at(0).material->maps[0], image);
    EXPECT_EQ(ok(library->load<LoadedModel>("game:chest#Lid"))->pieces.at(0).mesh, model->pieces[0].mesh);
    EXPECT_EQ(imports, 2);

    const std::weak_ptr<const Image> watched = std::exchange(image, nullptr);
    model = nullptr;
    EXPECT_EQ(material->maps[0]->width, 1);
    material = nullptr;
    EXPECT_TRUE(watched.expired());
}

TEST_F(Loading, AThousandLoadsLeaveMemoryFlat) {
    const auto cycle = [&](int times) {
        for (int time = 0; time < times; ++time) {
            ok(library->load<LoadedModel>("game:chest"));
            ok(library->inline_material(Material{.metallic = imports / 1e6}));
            library->release(library->add(Image{1, 1, {1, 2, 3, 4}}));
        }
        return static_cast<double>(heap_in_use());
    };
    open();
    const double settled = cycle(100);
    EXPECT_LT(cycle(1000) - settled, 16 * 1000) << "the smallest block, if each cycle lost one";
    EXPECT_EQ(imports, 2200);
}

TEST_F(Loading, AnImportIsCachedByItsContentsSettingsAndCompanions) {
    const TempFolder cache;
    options.cache = cache.path();
    const auto imports_of_a_run = [&](double width) {
        imports = 0;
        EXPECT_EQ(ok(open().load<LoadedModel>("game:chest"))->max.x * 2, width);
        return imports.load();
    };
    game.write("chest.glb", "grain.png +");
    game.write("more.bin", "1");
    EXPECT_EQ(imports_of_a_run(12), 2);
    EXPECT_EQ(imports_of_a_run(12), 0);
    move("chest.glb", "trunk.glb");
    EXPECT_EQ(imports_of_a_run(12), 0);
    game.write("more.bin", "22");
    EXPECT_EQ(imports_of_a_run(13), 1);
    game.write("assets.json", R"({"models": {"chest": {"file": "trunk.glb", "import": {"scale": 2}}}})");
    EXPECT_EQ(imports_of_a_run(26), 1);
    for (const std::string& entry : list_files(cache.path())) {
        cache.write(entry, ok(read_file(cache.path() / entry)).replace(1, 1, "?"));
    }
    EXPECT_EQ(imports_of_a_run(26), 2) << "a damaged cache is passed over";
}

TEST_F(Loading, AnImportThatRunsOutOfMemoryIsAnErrorOnAnyThread) {
    game.write("bark.png", "22");
    JobPool jobs(2);
    options.jobs = &jobs;
    options.importers.image = [](std::string_view) -> Result<Image> { throw std::bad_alloc(); };
    options.importers.model = [](const auto&, const auto&) -> Result<ModelData> { throw std::bad_alloc(); };
    EXPECT_TRUE(open().preload(Ids{"game:bark", "game:grain"}).empty());
    EXPECT_TRUE(contains(error_of(library->load<Image>("game:bark")), "bark.png: there is not enough memory"));
    EXPECT_TRUE(contains(error_of(library->load<LoadedModel>("game:chest")), "chest.glb: there is not enough memory"));
}

TEST_F(Loading, ImportsRunSideBySideAndALongOneShowsProgress) {
    // Each import waits for the other and for a report, so the test hangs unless all three happen at once.
    static std::latch together(3);
    game.write("bark.png", "22");
    JobPool jobs(2);
    std::vector<ImportProgress> reports;
    options.jobs = &jobs;
    options.importers.image = [](std::string_view bytes) {
        together.arrive_and_wait();
        return read_image(bytes);
    };
    options.on_progress = [&](const ImportProgress& progress) {
        reports.push_back(progress);
        EXPECT_TRUE(library->is_importing());
        together.count_down(reports.size() == 1 ? 1 : 0);
    };
    EXPECT_EQ(open().preload(Ids{"game:bark", "game:grain"}).size(), 2);
    EXPECT_EQ(reports.at(0).file, "bark.png");
    EXPECT_EQ(reports[0].total, 2);
}

TEST_F(Loading, AReloadChangesEachAssetInPlace) {
    const Asset<LoadedMaterial> material = ok(open().load<LoadedMaterial>("game:oak"));
    const Asset<LoadedModel> model = ok(library->load<LoadedModel>("game:chest"));
    library->reload();
    EXPECT_EQ(imports, 2) << "nothing has changed";

    game.write("grain.png", "333");
    game.write("chest.glb", "grain.png wide");
    game.write("oak.material.json", R"({"texture": "game:grain", "roughness": 0.25})");
    library->reload();
    EXPECT_EQ(material->maps[0]->width, 3);
    EXPECT_EQ(material->maps[0]->revision, 1);
    EXPECT_EQ(material->material.roughness, 0.25);
    EXPECT_EQ(model->max.x, 7);

    game.write("assets.json",
               R"({"models": {"chest": {"file": "chest.glb", "import": {"materials": {"Wood": "game:oak"}}}}})");
    library->reload();
    EXPECT_EQ(model->pieces.at(0).material, material);
}

TEST_F(Loading, TheLastGoodVersionStaysWhileAFileIsBrokenOrGone) {
    const Asset<LoadedMaterial> material = ok(open().load<LoadedMaterial>("game:oak"));
    game.write("grain.png", "!half written");
    game.write("oak.material.json", "{\n\"rougness\": 1}");
    library->reload();
    ASSERT_EQ(library->problems().size(), 2);
    EXPECT_EQ(summarize(library->problems()[0]), "grain.png: is broken");
    EXPECT_TRUE(contains(summarize(library->problems()[1]), "oak.material.json:2"));
    std::filesystem::remove(game.path() / "grain.png");
    library->reload();
    EXPECT_EQ(material->maps[0]->width, 1);
    EXPECT_EQ(material->material.roughness, 0.5);

    game.write("grain.png", "22");
    game.write("oak.material.json", R"({"texture": "game:grain"})");
    library->reload();
    EXPECT_EQ(material->maps[0]->width, 2);
    EXPECT_TRUE(library->problems().empty());
}

TEST_F(Loading, APlaceholderStandsInUntilTheFileArrives) {
    EXPECT_FALSE(open().load<LoadedModel>("game:trunk", IfMissing::placeholder)) << "only where they are granted";
    options.placeholders = true;
    const Asset<LoadedModel> model = ok(open().load<LoadedModel>("game:trunk", IfMissing::placeholder));
    EXPECT_EQ(model->pieces.at(0).material->material.shading, Shading::unlit);
    EXPECT_TRUE(contains(summarize(library->problems().at(0)), "there is no model 'game:trunk'"));
    EXPECT_FALSE(library->load<LoadedModel>("game:trunk")) << "never for the simulation";

    game.write("trunk.glb", "grain.png ");
    library->reload();
    EXPECT_EQ(model->max.x, 5);
    EXPECT_TRUE(library->problems().empty());
}

TEST(MeshTools, SmoothNormalsOfABoxPointAtItsCorners) {
    Mesh box = make_box();
    generate_smooth_normals(box);
    for (const Vertex& vertex : box.vertices) {
        EXPECT_TRUE(near(vertex.normal, glm::normalize(vertex.position), 1e-6));
    }
    generate_flat_normals(box);
    for (const Vertex& vertex : box.vertices) {
        EXPECT_EQ(glm::dot(vertex.normal, vertex.position), 0.5);
    }
}

TEST(MeshTools, AMirroredSeamGetsATangentForEachSide) {
    const glm::vec3 front(0, 0, 1);
    Mesh mesh{{{{0, 0, 0}, front, {0, 1}},
               {{0, 1, 0}, front, {0, 0}},
               {{1, 0, 0}, front, {1, 1}},
               {{-1, 0, 0}, front, {1, 1}}},
              {0, 2, 1, 0, 1, 3}};
    generate_tangents(mesh);
    for (std::size_t corner = 0; corner < 6; ++corner) {
        EXPECT_EQ(mesh.tangents.at(mesh.indices[corner]), corner < 3 ? glm::vec4(1, 0, 0, 1) : glm::vec4(-1, 0, 0, -1));
    }
}

TEST_F(Loading, AModelsTextureIsAsItIsStoredThroughAnOverrideAndAReload) {
    options.importers.orientation = [](std::string_view bytes) { return Orientation{bytes.starts_with('6') ? 6 : 1}; };
    game.write("mod/overrides/game/grain.png", "22");
    options.packages = {"mod"};
    const Asset<LoadedMaterial> material = ok(open().load<LoadedMaterial>("game:chest#Wood"));
    EXPECT_EQ(material->maps[0], ok(library->load<Image>("game:grain")));
    game.write("mod/overrides/game/grain.png", "6..");
    library->reload();
    EXPECT_EQ(material->maps[0]->width, 3);
    EXPECT_EQ(ok(library->load<LoadedMaterial>("game:oak"))->maps[0]->height, 3);
}

} // namespace
} // namespace cairn
