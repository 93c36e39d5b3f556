#pragma once

#include <cairn/core/text.hpp>

#include <expected>
#include <string>

namespace cairn {

/// What was wrong with a game's content, and where. Each layer that an error passes fills in what it knows.
struct Error {
    std::string message;
    std::string file;
    /// From 1; zero if not known.
    int line = 0;
    std::string entity;
    std::string part;
    /// A path such as `shapes[2].radius`.
    std::string field;
    std::string traceback;
};

template <class T>
using Result = std::expected<T, Error>;
using Status = Result<void>;

template <class... Arguments>
std::unexpected<Error> fail(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    return std::unexpected(Error{.message = fmt(pattern, arguments...)});
}

/// The same error, in `file` unless it already names one.
std::unexpected<Error> in_file(Error error, std::string_view file);

/// The same error, with its field path inside `outer`: a field's name or an `[index]`.
std::unexpected<Error> in_field(Error error, std::string_view outer);

/// One line, `file:line: entity "name": Part.field: message`, leaving out what is not known.
std::string summarize(const Error& error);

/// The summary, then the traceback if there is one.
std::string describe(const Error& error);

} // namespace cairn

/// Returns the error from the calling function if `result` holds one.
#define CAIRN_TRY(result)                                                                                              \
    do {                                                                                                               \
        if (auto&& cairn_tried = (result); !cairn_tried) {                                                             \
            return std::unexpected(std::move(cairn_tried.error()));                                                    \
        }                                                                                                              \
    } while (false)
