// Writes the flight's landscape into a folder: heights.r16 for Cairn, and the same as heights.pgm for Panda3D, with
// normals.rg for its shader. Whatever the size and the cells, the mountains are the same ones.
#include <cairn/assets/types/heightmap.hpp>
#include <cairn/core/jobs.hpp>
#include <cairn/terrain/terrain.hpp>

#include <fstream>
#include <iostream>

namespace cairn {
namespace {

/// What white stands for, in metres, as in ../flying.py.
constexpr double highest = 1000;

Status write_landscape(const std::filesystem::path& folder, int side, double cell) {
    JobPool jobs;
    AssetLibrary assets;
    World world(assets);
    CAIRN_TRY(assets.open({.root = folder, .manifest_update = ManifestUpdate::none, .jobs = &jobs}));
    CAIRN_TRY(add_terrain(world, jobs));
    const Map noise{{"seed", 1}, {"relief", 600}, {"feature_size", 2500}};
    List arguments{Map{{"width", side}, {"height", side}, {"cell_size", cell}, {"noise", noise}}};
    const Function& make = *std::ranges::find(world.functions, "heightmap.new", &Function::name);
    CAIRN_TRY(conform_arguments(make, arguments, {}));
    const Result<Value> id = make.invoke({world, {}}, arguments);
    CAIRN_TRY(id);
    const Asset<Heightmap> map = *assets.load<Heightmap>(id->as<std::string>());

    std::ofstream raw(folder / "heights.r16", std::ios::binary);
    std::ofstream grey(folder / "heights.pgm", std::ios::binary);
    std::ofstream normals(folder / "normals.rg", std::ios::binary);
    grey << fmt("P5 {0} {0} 65535\n", side);
    const auto at = [&](int x, int z) { return map->at(std::clamp(x, 0, side - 1), std::clamp(z, 0, side - 1)) + 200; };
    GridRect{{0, 0}, {side - 1, side - 1}}.each([&](int x, int z) {
        const auto sample = static_cast<unsigned>(std::lround(std::clamp(at(x, z) / highest, 0.0, 1.0) * 65535));
        raw.put(static_cast<char>(sample)).put(static_cast<char>(sample >> 8U));
        grey.put(static_cast<char>(sample >> 8U)).put(static_cast<char>(sample));
        const Vec3 normal = glm::normalize(Vec3(at(x - 1, z) - at(x + 1, z), 2 * cell, at(x, z - 1) - at(x, z + 1)));
        normals.put(static_cast<char>(std::lround(127.5 + 127 * normal.x)));
        normals.put(static_cast<char>(std::lround(127.5 + 127 * normal.z)));
    });
    return raw.flush() && grey.flush() && normals.flush() ? Status() : fail("cannot write into {}", folder.string());
}

} // namespace
} // namespace cairn

int main(int count, char** arguments) {
    const cairn::Status written =
        count == 4 ? cairn::write_landscape(arguments[1], std::stoi(arguments[2]), std::stod(arguments[3]))
                   : cairn::fail("usage: bench_flight_heights FOLDER SIDE CELL");
    if (!written) {
        std::cerr << describe(written.error()) << '\n';
    }
    return written ? 0 : 1;
}
