#include "support.hpp"

#include <cairn/import/heightmap.hpp>

#include <png.h>
#include <tiffio.h>

#include <algorithm>

namespace cairn {
namespace {

using Heights = std::function<double(int x, int z)>;

template <class T>
std::vector<T> samples_of(int width, int height, const Heights& at) {
    std::vector<T> samples;
    samples.reserve(static_cast<std::size_t>(width) * height);
    for (int index = 0; index < width * height; ++index) {
        samples.push_back(static_cast<T>(at(index % width, index / width)));
    }
    return samples;
}

template <class T>
std::string bytes_of(const std::vector<T>& samples, bool big_endian = false) {
    std::string bytes(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(T));
    for (auto sample = bytes.begin(); big_endian && sample != bytes.end(); sample += sizeof(T)) {
        std::reverse(sample, sample + sizeof(T));
    }
    return bytes;
}

double worst_error(const Heightmap& map, const Heights& expected) {
    double worst = 0;
    for (int index = 0; index < map.width * map.height; ++index) {
        const int x = index % map.width;
        worst = std::max(worst, std::abs(map.at(x, index / map.width) - expected(x, index / map.width)));
    }
    return worst;
}

double slope(int x, int z) {
    return 100 + 3 * x + 2 * z;
}

struct Georeference {
    std::vector<double> scale{30, 20, 0};
    std::vector<double> tie{0, 0, 0, 500000, 4000000, 0};
    std::vector<std::uint16_t> keys;
    std::string no_data;
    std::string metadata;
    /// Rows above this are left out of the file.
    int first_row = 0;
    int orientation = ORIENTATION_TOPLEFT;
};

class Heightmaps : public testing::Test {
protected:
    static constexpr int width = 75;
    static constexpr int height = 41;

    Result<Heightmap> read(const std::string& name, const HeightmapSettings& settings = {}) const {
        return import_heightmap(folder.path() / name, settings);
    }

    void write_png(const std::string& name, int bits, int color_type, std::string bytes,
                   bool interlaced = false) const {
        std::FILE* file = std::fopen((folder.path() / name).c_str(), "wb");
        png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
        png_infop info = png_create_info_struct(png);
        png_init_io(png, file);
        png_set_IHDR(png, info, width, height, bits, color_type, interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
                     0, 0);
        std::vector<png_bytep> rows;
        for (std::size_t at = 0; at < bytes.size(); at += bytes.size() / height) {
            rows.push_back(reinterpret_cast<png_bytep>(&bytes[at]));
        }
        png_set_rows(png, info, rows.data());
        png_write_png(png, info, 0, nullptr);
        png_destroy_write_struct(&png, &info);
        ASSERT_EQ(std::fclose(file), 0);
    }

    /// `packed` gives the three bytes as one number.
    void write_rgb(const std::string& name, const Heights& packed) const {
        std::string bytes;
        for (const std::uint32_t number : samples_of<std::uint32_t>(width, height, packed)) {
            bytes += bytes_of(std::vector{number}, true).substr(1);
        }
        write_png(name, 8, PNG_COLOR_TYPE_RGB, bytes);
    }

    template <class T>
    void write_tiff(const char* mode, bool tiled, const Heights& at, const Georeference& place = {}) const {
        TIFF* tiff = TIFFOpen((folder.path() / "land.tif").c_str(), mode);
        std::string name = "geo";
        const std::array<TIFFFieldInfo, 5> tags{{{33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name.data()},
                                                 {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, name.data()},
                                                 {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, name.data()},
                                                 {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()},
                                                 {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()}}};
        TIFFMergeFieldInfo(tiff, tags.data(), tags.size());
        const int format = std::floating_point<T> ? SAMPLEFORMAT_IEEEFP
                           : std::is_signed_v<T>  ? SAMPLEFORMAT_INT
                                                  : SAMPLEFORMAT_UINT;
        for (const auto& [tag, value] : std::map<int, int>{{TIFFTAG_IMAGEWIDTH, width},
                                                           {TIFFTAG_IMAGELENGTH, height},
                                                           {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(T)},
                                                           {TIFFTAG_SAMPLEFORMAT, format},
                                                           {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                                           {TIFFTAG_ORIENTATION, place.orientation},
                                                           {TIFFTAG_COMPRESSION, COMPRESSION_LZW}}) {
            TIFFSetField(tiff, tag, value);
        }
        if (!place.scale.empty()) {
            TIFFSetField(tiff, 33550, 3, place.scale.data());
            TIFFSetField(tiff, 33922, 6, place.tie.data());
        }
        if (!place.keys.empty()) {
            TIFFSetField(tiff, 34735, static_cast<int>(place.keys.size()), place.keys.data());
        }
        if (!place.no_data.empty()) {
            TIFFSetField(tiff, 42113, place.no_data.c_str());
        }
        if (!place.metadata.empty()) {
            TIFFSetField(tiff, 42112, place.metadata.c_str());
        }
        const glm::ivec2 block = tiled ? glm::ivec2(32, 16) : glm::ivec2(width, 1);
        TIFFSetField(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, tiled ? block.y : 7);
        if (tiled) {
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, block.x);
        }
        for (int top = place.first_row; top < height; top += block.y) {
            for (int left = 0; left < width; left += block.x) {
                std::vector samples =
                    samples_of<T>(block.x, block.y, [&](int x, int z) { return at(left + x, top + z); });
                EXPECT_GT(tiled ? TIFFWriteTile(tiff, samples.data(), left, top, 0, 0)
                                : TIFFWriteScanline(tiff, samples.data(), top),
                          0);
            }
        }
        TIFFClose(tiff);
    }

    TempFolder folder;
};

TEST_F(Heightmaps, APngIsReadAtFullPrecisionAndScaledByItsBitDepth) {
    const Heights wild = [](int x, int z) { return x + z == 1 ? 65535 : (x * 7919 + z * 104729) % 65536; };
    for (const bool interlaced : {false, true}) {
        write_png("wide.png", 16, PNG_COLOR_TYPE_GRAY, bytes_of(samples_of<std::uint16_t>(width, height, wild), true),
                  interlaced);
        EXPECT_EQ(worst_error(ok(read("wide.png", {.cell_size = 2, .height_range = Vec2(0, 65535)})), wild), 0);
    }
    EXPECT_TRUE(looks_like_elevation(folder.path() / "wide.png"));
    const Heightmap guessed = ok(read("wide.png"));
    EXPECT_TRUE(guessed.scale_guessed);
    EXPECT_NEAR(guessed.max_height, (width - 1) / 10.0, 1e-9);

    write_png("narrow.png", 8, PNG_COLOR_TYPE_GRAY,
              bytes_of(samples_of<std::uint8_t>(width, height, [](int x, int) { return x; })));
    const Heightmap narrow = ok(read("narrow.png", {.cell_size = 2, .height_range = Vec2(-10, 500)}));
    EXPECT_EQ(worst_error(narrow, [](int x, int) { return 2 * x - 10; }), 0);
    EXPECT_FALSE(narrow.scale_guessed);
    EXPECT_FALSE(looks_like_elevation(folder.path() / "narrow.png"));
}

TEST_F(Heightmaps, TerrariumAndTerrainRgbAreDistinguishedFromEachOtherAndFromOrdinaryImages) {
    const Heights land = [](int x, int z) { return slope(x, z) + 0.5; };
    write_rgb("terrarium.png", [&](int x, int z) { return (land(x, z) + 32768) * 256; });
    write_rgb("mapbox.png", [&](int x, int z) { return (land(x, z) + 10000) * 10; });
    for (const char* name : {"terrarium.png", "mapbox.png"}) {
        EXPECT_EQ(worst_error(ok(read(name)), land), 0) << name;
        EXPECT_TRUE(looks_like_elevation(folder.path() / name)) << name;
    }
    write_rgb("normals.png", [](int x, int) { return (120 + x / 5) * 65536 + 0x80FF; });
    EXPECT_FALSE(looks_like_elevation(folder.path() / "normals.png"));
    write_rgb("orange.png", [](int, int) { return 0xFF8000; });
    EXPECT_TRUE(contains(error_of(read("orange.png")), "give its `encoding`"));
}

TEST_F(Heightmaps, AGeoTiffGivesItsSamplesAndCellsInStripsOrTilesOfEitherByteOrder) {
    for (const auto& [mode, tiled] : {std::pair("wl", false), {"wb", true}, {"w8", true}}) {
        write_tiff<std::int16_t>(mode, tiled, [](int x, int z) { return -slope(x, z); });
        EXPECT_EQ(worst_error(ok(read("land.tif")), [](int x, int z) { return -slope(x, z); }), 0);
        write_tiff<std::uint16_t>(mode, tiled, slope);
        EXPECT_EQ(worst_error(ok(read("land.tif")), slope), 0);
        const Heights fine = [](int x, int z) { return slope(x, z) / 7; };
        write_tiff<float>(mode, tiled, fine);
        const Heightmap map = ok(read("land.tif"));
        EXPECT_LT(worst_error(map, fine), 32 * 5 / 7.0 / 65535);
        EXPECT_EQ(map.cell_size, Vec2(30, 20));
    }
}

TEST_F(Heightmaps, AGeoTiffsDegreesAndFeetBecomeMetres) {
    // At 60 degrees north, a degree is 55,800 m of longitude and 111,412 m of latitude.
    write_tiff<double>("w", false, slope, {{0.001, 0.001, 0}, {0, 0, 0, 10, 60.0205, 0}, {1, 1, 0, 1, 1024, 0, 1, 2}});
    EXPECT_NEAR(ok(read("land.tif")).cell_size.x, 55.800, 0.001);
    EXPECT_NEAR(ok(read("land.tif")).cell_size.y, 111.412, 0.001);
    write_tiff<std::int32_t>("w", false, slope, {.keys = {1, 1, 0, 2, 3076, 0, 1, 9002, 4099, 0, 1, 9002}});
    EXPECT_NEAR(ok(read("land.tif")).cell_size.x, 9.144, 1e-9);
    EXPECT_NEAR(ok(read("land.tif")).min_height, 30.48, 1e-9);
    write_tiff<std::uint16_t>("w", false, slope, {.scale = {}});
    EXPECT_TRUE(contains(error_of(read("land.tif")), "give its `cell_size` and `height_range`"));
}

TEST_F(Heightmaps, AGeoTiffsUnitsComeFromItsEpsgCodes) {
    const auto units = [&](std::vector<std::uint16_t> keys) {
        keys.insert(keys.begin(), {1, 1, 1, static_cast<std::uint16_t>(keys.size() / 4)});
        write_tiff<float>("w", false, slope, {.keys = keys});
        const Heightmap map = ok(read("land.tif"));
        return Vec3(map.cell_size.x / 30, map.at(0, 0) / 100.0, 0);
    };
    constexpr double survey_foot = 1200.0 / 3937;
    EXPECT_TRUE(near(units({3072, 0, 1, 2263, 4096, 0, 1, 6360}), {survey_foot, survey_foot, 0}, 1e-7))
        << "Long Island";
    EXPECT_TRUE(near(units({3072, 0, 1, 2222, 4096, 0, 1, 5703}), {0.3048, 1, 0}, 1e-7)) << "Arizona East; NAVD88";
    EXPECT_TRUE(near(units({3072, 0, 1, 8767}), {survey_foot, survey_foot, 0}, 1e-7)) << "a compound system";
    EXPECT_TRUE(near(units({3072, 0, 1, 32618, 4096, 0, 1, 5715}), {1, -1, 0}, 1e-7)) << "UTM; depth";
    EXPECT_TRUE(
        near(units({3072, 0, 1, 2263, 3076, 0, 1, 9001, 4096, 0, 1, 5703, 4099, 0, 1, 1033}), {1, 0.01, 0}, 1e-7))
        << "keys for metres and centimetres override the systems";
    // NTF (Paris) is in grads. On the equator a degree of longitude is 111,319 m.
    write_tiff<float>("w", false, slope,
                      {{0.001, 0.001, 0}, {0, 0, 0, 0, 0, 0}, {1, 1, 1, 2, 1024, 0, 1, 2, 2048, 0, 1, 4807}});
    EXPECT_NEAR(ok(read("land.tif")).cell_size.x, 0.9 * 111.319, 0.001);
}

TEST_F(Heightmaps, AGeoTiffsVerticalScaleAndOffsetAreApplied) {
    const auto error_against = [&](const Georeference& place, double scale, double offset) {
        write_tiff<std::uint16_t>("w", false, slope, place);
        return worst_error(ok(read("land.tif")), [=](int x, int z) { return offset + scale * slope(x, z); });
    };
    const std::string items = R"(<GDALMetadata><Item name="SCALE" sample="1" role="scale">5</Item>
        <Item name="OFFSET" sample="0" role="offset">200</Item><Item name="SCALE" sample="0" role="scale">0.1</Item>)";
    EXPECT_LT(error_against({.metadata = items}, 0.1, 200), 1e-4);
    EXPECT_LT(error_against({.metadata = items + R"(<Item sample="0" role="unittype">ft</Item>)"}, 0.03048, 60.96),
              1e-4);
    EXPECT_LT(error_against({{30, 20, 0.5}, {0, 0, 100, 500000, 4000000, 70}}, 0.5, 20), 1e-4);
    EXPECT_LT(error_against({{30, 30, 30}}, 1, 0), 1e-4);
}

TEST_F(Heightmaps, TheStripsOrTilesThatASparseFileLeavesOutAreVoids) {
    for (const auto& [tiled, rows] : {std::pair(false, 14), {true, 16}}) {
        write_tiff<float>("w", tiled, slope, {.no_data = "-9999", .first_row = rows});
        const Heightmap map = ok(read("land.tif"));
        EXPECT_EQ(map.voids, width * rows);
        EXPECT_EQ(map.at(5, rows), slope(5, rows));
        EXPECT_EQ(map.min_height, slope(0, rows));
    }
}

TEST_F(Heightmaps, ATiffWithNoGeoreferenceIsTurnedByItsOrientation) {
    write_tiff<float>("w", false, slope, {.scale = {}, .orientation = ORIENTATION_BOTLEFT});
    EXPECT_EQ(
        worst_error(ok(read("land.tif", {.cell_size = 1})), [](int x, int z) { return slope(x, height - 1 - z); }), 0);
}

TEST_F(Heightmaps, VoidsOffACoastAreSeaAndThoseInlandAreFilled) {
    const auto is_sea = [](int x, int z) { return x < 20 + z % 7; };
    const auto land = [](int x, int) { return (x - 22) * 7.3; };
    const Heights coast = [&](int x, int z) {
        const bool is_gap = (x > 45 && x < 55 && z > 10 && z < 20) || (x == 28 && z == 0);
        return is_sea(x, z) || is_gap ? NAN : land(x, z);
    };
    write_tiff<float>("w", false, coast, {.keys = {1, 1, 0, 1, 4099, 0, 1, 9002}});
    const Heightmap map = ok(read("land.tif"));
    for (int z = 0; z < height; ++z) {
        for (int x = 0; x < width; ++x) {
            ASSERT_NEAR(map.at(x, z), is_sea(x, z) ? 0 : 0.3048 * land(x, z), is_sea(x, z) ? 0 : 0.1) << x << ", " << z;
        }
    }
    // The same outline high above the sea is the edge of a survey.
    write_tiff<float>("w", false, [&](int x, int z) { return 800 + coast(x, z); });
    EXPECT_GT(ok(read("land.tif")).at(0, 0), 780);
}

TEST_F(Heightmaps, VoidsInASlopeAreFilledWithThatSlope) {
    const auto holed = [](double marker) {
        return [=](int x, int z) {
            return (x > 27 && x < 38 && z > 12 && z < 22) || (x == 60 && z == 32) ? marker : slope(x, z);
        };
    };
    for (const auto& [text, marker] :
         {std::pair("-9999", -9999.0), {"-3.4028234663852886e+38", -3.4028234663852886e+38}, {"nan", NAN}}) {
        write_tiff<float>("w", true, holed(marker), {.no_data = text});
        const Heightmap map = ok(read("land.tif"));
        EXPECT_EQ(map.voids, 91);
        EXPECT_EQ(map.min_height, 100);
        EXPECT_LT(worst_error(map, slope), 0.05);
    }
    write_tiff<float>("w", true, [](int x, int z) { return x + z == 0 ? 7 : NAN; });
    EXPECT_LT(worst_error(ok(read("land.tif")), [](int, int) { return 7; }), 1e-5);
    write_tiff<float>("w", true, [](int, int) { return NAN; });
    EXPECT_TRUE(contains(error_of(read("land.tif")), "every sample is a void"));
}

TEST_F(Heightmaps, ARawFileNeedsItsSizeAndScaleInItsSettings) {
    folder.write("land.r16", bytes_of(samples_of<std::uint16_t>(width, height, slope)));
    EXPECT_TRUE(contains(error_of(read("land.r16")), "give its `width`"));
    EXPECT_TRUE(contains(error_of(read("land.r16", {.width = 76})), "not a whole number of rows"));
    EXPECT_TRUE(contains(error_of(read("land.r16", {.width = width})), "`cell_size` and `height_range`"));
    EXPECT_EQ(
        worst_error(ok(read("land.r16", {.cell_size = 1, .height_range = Vec2(0, 65535), .width = width})), slope), 0);
    folder.write("land.r32", bytes_of(samples_of<float>(33, 33, slope), true));
    EXPECT_EQ(worst_error(ok(read("land.r32", {.cell_size = 1, .big_endian = true})), slope), 0);
    folder.write("land.hgt", bytes_of(samples_of<std::int16_t>(33, 33, slope), true));
    EXPECT_TRUE(contains(error_of(read("land.hgt")), "`cell_size`"));
    EXPECT_EQ(worst_error(ok(read("land.hgt", {.cell_size = 5})), slope), 0);
}

TEST_F(Heightmaps, AFileOverTheSizeLimitIsRefusedBeforeItIsRead) {
    folder.write("huge.r32", "");
    std::filesystem::resize_file(folder.path() / "huge.r32", 4LL * 30000 * 30000);
    EXPECT_TRUE(contains(error_of(read("huge.r32", {.cell_size = 1})), "30000 by 30000 samples, and the limit is"));
}

TEST_F(Heightmaps, ADamagedFileIsAnErrorOrAHeightmap) {
    write_png("land.png", 16, PNG_COLOR_TYPE_GRAY, bytes_of(samples_of<std::uint16_t>(width, height, slope)));
    for (const bool tiled : {false, true}) {
        write_tiff<float>("w", tiled, slope, {.keys = {1, 1, 0, 1, 1024, 0, 1, 1}, .no_data = "0"});
        for (const std::string name : {"land.tif", "land.png"}) {
            const std::string complete = ok(read_file(folder.path() / name));
            folder.write("bad" + name, complete.substr(0, complete.size() / 2));
            EXPECT_FALSE(read("bad" + name));
            // A TIFF's directory is at its end.
            for (std::size_t at = complete.size() - std::min<std::size_t>(complete.size(), 400); at < complete.size();
                 ++at) {
                std::string changed = complete;
                changed[at] = static_cast<char>(changed[at] ^ (at % 2 == 0 ? 0x41 : 0x02));
                folder.write("bad" + name, changed);
                const Result<Heightmap> map = read("bad" + name);
                EXPECT_TRUE(!map || (std::isfinite(map->max_height) && map->cell_size.x > 0));
            }
        }
    }
}

TEST(SharedHeightmaps, HaveTheHeightsThatTheirCreditsGive) {
    CAIRN_NEED_SHARED_DATA();
    const Heightmap hawaii = ok(import_heightmap(shared_data("terrain/N19W156.hgt"), {}));
    EXPECT_EQ(hawaii.at(637, 212), 4205);
    EXPECT_EQ(Vec2(hawaii.min_height, hawaii.max_height), Vec2(-4, 4205));
    EXPECT_EQ(hawaii.voids, 94);
    EXPECT_LT(glm::distance(hawaii.cell_size, Vec2(87.5, 92.2)), 0.1);
    const Heightmap alps =
        ok(import_heightmap(shared_data("terrain/alps-montblanc.png"), {.height_range = Vec2(454, 4810)}));
    EXPECT_LT(glm::distance(Vec2(alps.min_height, alps.max_height), Vec2(454, 4810)), 1e-6);
    const Heightmap canyon = ok(import_heightmap(shared_data("terrain/terrarium.png"), {}));
    EXPECT_LT(glm::distance(Vec2(canyon.min_height, canyon.max_height), Vec2(715.17, 2488.95)), 0.01);
}

} // namespace
} // namespace cairn
