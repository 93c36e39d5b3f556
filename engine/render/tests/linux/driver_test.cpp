#include "gpu/device.hpp"
#include "gpu/embedded_shaders.hpp"
#include "gpu/spirv.hpp"
#include "render_fixture.hpp"

#include <cairn/core/random.hpp>

namespace cairn {
namespace {

class Driver : public testing::Test {
protected:
    Driver() { use_validated_software_driver(); }
    ~Driver() override { SDL_unsetenv_unsafe("VK_LOADER_LAYERS_DISABLE"); }
};

TEST_F(Driver, ValidationErrorsReachStandardOutput) {
    const Device device = ok(open_device(nullptr));
    testing::internal::CaptureStdout();
    ok(gpu::make_sampler(device.handle.get(), {.min_lod = 2, .max_lod = 1}));
    EXPECT_TRUE(contains(testing::internal::GetCapturedStdout(), "VUID-VkSamplerCreateInfo-maxLod"));
}

TEST_F(Driver, EveryShaderStaysValidWithoutTheBranchesThatAnyFeaturesRuleOut) {
    const Device device = ok(open_device(nullptr));
    const auto complaints_about = [&](const gpu::Spirv& code, bool is_vertex) {
        testing::internal::CaptureStdout();
        std::ignore = gpu::make_shader(device.handle.get(), std::as_bytes(std::span(code)),
                                       is_vertex ? SDL_GPU_SHADERSTAGE_VERTEX : SDL_GPU_SHADERSTAGE_FRAGMENT, {});
        return testing::internal::GetCapturedStdout();
    };
    Random random{1};
    for (const EmbeddedFile& file : compiled_shaders()) {
        for (int round = 0; round < 8 && !file.name.ends_with(".comp"); ++round) {
            // From an eighth of the features to all of them.
            std::array<std::uint32_t, 16> constants{};
            for (std::size_t bit = 0; bit < 32 * constants.size(); ++bit) {
                constants.at(bit / 32) |= static_cast<std::uint32_t>(8 * random.next() < round + 1) << (bit % 32);
            }
            const gpu::Spirv whole = gpu::with_constants(gpu::embedded_spirv(file.name), constants);
            if (const gpu::Spirv lean = gpu::without_dead_branches(whole); lean != whole) {
                ASSERT_EQ(complaints_about(lean, file.name.ends_with(".vert")), "") << file.name << ' ' << round;
            }
        }
    }

    const gpu::Spirv plain = gpu::with_constants(gpu::embedded_spirv("mesh.frag"), std::array<std::uint32_t, 8>{});
    gpu::Spirv lean = gpu::without_dead_branches(plain);
    EXPECT_LT(lean.size(), plain.size() / 8);
    // With its last two instructions swapped, it returns after its function has ended.
    std::swap(lean.back(), lean[lean.size() - 2]);
    EXPECT_TRUE(contains(complaints_about(lean, false), "VUID-VkShaderModuleCreateInfo-pCode"));
}

TEST_F(Driver, ValidationThatCannotLoadIsAnError) {
    SDL_setenv_unsafe("VK_LOADER_LAYERS_DISABLE", "~all~", 1);
    EXPECT_TRUE(contains(error_of(Renderer::create({})), "validation layers"));
}

TEST_F(Driver, AMisspeltSettingIsAnError) {
    SDL_setenv_unsafe("CAIRN_GPU", "sofware", 1);
    EXPECT_TRUE(contains(error_of(Renderer::create({})), "CAIRN_GPU is 'sofware'"));
}

TEST_F(Driver, TheSoftwareDriverIsNamedInTheLog) {
    testing::internal::CaptureStderr();
    const Result<Device> device = open_device(nullptr);
    EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), "software Vulkan driver (llvmpipe"));
}

} // namespace
} // namespace cairn
