# ./dev test --sanitize: everything of ours under the address and undefined-behaviour sanitizers, with the standard
# library's own checks of indices. The check of virtual calls needs type information, which Jolt is built without.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr -fno-sanitize-recover=all)
add_compile_options(-O1 -fno-omit-frame-pointer ${sanitizers})
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})
# SDL would unload Xlib, and all that its globals hold would then look like leaks.
add_link_options(LINKER:--push-state,--no-as-needed,${CMAKE_PREFIX_PATH}/lib/libX11.so.6,--pop-state)
# GCC warns falsely about instrumented code.
set(CAIRN_WERROR OFF)
