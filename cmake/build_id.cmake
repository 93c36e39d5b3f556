# Run as a script: writes OUTPUT, which defines cairn::engine_build() from VERSION and the files that LIST names.
file(STRINGS ${LIST} files)
set(digests "")
foreach(file ${files})
  file(SHA1 ${file} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA1 digest "${digests}")
string(SUBSTRING ${digest} 0 12 digest)
file(WRITE ${OUTPUT} "#include <cairn/core/version.hpp>\n
std::string_view cairn::engine_build() {\n    return \"${VERSION}+${digest}\";\n}\n")
