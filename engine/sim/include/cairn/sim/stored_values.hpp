#pragma once

#include <cairn/sim/storage.hpp>

// The files of `cairn.store`. For a `Storage::Query`: errors give the cause, without the file's name.
namespace cairn {

/// Nil if there is no such file. Fails if it is damaged or another game's.
Result<Value> read_stored(const Storage& storage, const std::string& file);

/// Nil deletes the file. Fails if that is another game's, or other JSON than a stored value.
Status write_stored(Storage& storage, const std::string& file, const Value& value);

} // namespace cairn
