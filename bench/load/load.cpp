// Reads a model's nodes, meshes and clips again and again: from Cairn's import cache, or with Assimp from the source.
// Neither decodes its pictures. Usage: bench_load cairn|assimp FILE TIMES
#include <cairn/assets/library.hpp>
#include <cairn/core/folders.hpp>
#include <cairn/import/model.hpp>

#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <algorithm>
#include <iostream>

namespace {

using namespace cairn;

// Each gives the triangles of the file's meshes.

std::size_t read_with_cairn(AssetLibrary& assets, const std::string& id) {
    const Asset<ModelData> model = assets.model_data(id).value();
    std::size_t indices = 0;
    for (const ModelData::Group& group : model->groups) {
        for (const ModelData::Primitive& primitive : group.primitives) {
            indices += primitive.mesh.indices.size();
        }
    }
    return indices / 3;
}

std::size_t read_with_assimp(const std::string& file) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(file, aiProcess_Triangulate);
    std::size_t triangles = 0;
    for (unsigned mesh = 0; scene != nullptr && mesh < scene->mNumMeshes; ++mesh) {
        triangles += scene->mMeshes[mesh]->mNumFaces;
    }
    return triangles;
}

} // namespace

int main(int count, char** arguments) {
    if (count != 4) {
        return 2;
    }
    const bool is_cairn = std::string_view(arguments[1]) == "cairn";
    const std::filesystem::path file = arguments[2];
    AssetLibrary assets;
    assets
        .open({.root = file.parent_path(),
               .importers = all_importers(),
               .single_file = file.filename(),
               .cache = cache_folder() / "imports"})
        .value();
    const auto read = [&] {
        return is_cairn ? read_with_cairn(assets, assets.id_of(file.filename())) : read_with_assimp(file);
    };

    // The first fills Cairn's cache, and the system's for both.
    const std::size_t triangles = read();
    std::vector<double> times(std::stoul(arguments[3]));
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        read();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    std::cout << "milliseconds " << times.at(times.size() / 2) << "\nchecksum " << triangles << '\n';
}
