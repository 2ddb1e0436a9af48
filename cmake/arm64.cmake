# A toolchain file for Debian's cross compiler. The libraries are the system's arm64 packages.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)

# The build runs the command, to print its manual and completions.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64)
