// On Windows, libstdc++ compares the names of two types by address if only one of them is in an anonymous namespace.
// That is no strict order, so a map with `std::type_index` for its key loses entries. This takes its place.
#include <cstring>
#include <functional>
#include <typeinfo>

bool std::type_info::before(const type_info& other) const noexcept {
    const bool are_both_local = __name[0] == '*' && other.__name[0] == '*';
    return are_both_local ? std::less()(__name, other.__name) : std::strcmp(__name, other.__name) < 0;
}
