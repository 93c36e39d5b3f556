#include "support.hpp"

#include <cairn/core/random.hpp>

namespace cairn {
namespace {

// The program's own functions replace the C library's for doubles, so glibc's long double ones are the reference.
TEST(ExactMath, SineAndCosineAreWithinTwoUnitsInTheLastPlace) {
    Random random{1};
    for (const double range : {1.0, 10.0, 1e3, 1e6, 1e15}) {
        for (int i = 0; i < 20000; ++i) {
            const double angle = (random.next() * 2 - 1) * range;
            const long double sine = std::sin(static_cast<long double>(angle));
            const long double cosine = std::cos(static_cast<long double>(angle));
            ASSERT_LE(std::abs((std::sin(angle) - sine) / sine), 2 * 0x1p-52) << angle;
            ASSERT_LE(std::abs((std::cos(angle) - cosine) / cosine), 2 * 0x1p-52) << angle;
        }
    }
}

} // namespace
} // namespace cairn
