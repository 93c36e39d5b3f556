# The cross-compiler for Windows. `./dev windows` makes this environment on first use.
name: cairn-windows
channels:
  - conda-forge
dependencies:
  - gxx_impl_win-64=15.2
  - make=4.4
