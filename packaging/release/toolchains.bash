# shellcheck shell=bash disable=SC2034,SC2154 # The variables are shared with scripts/release.
# The compiler and flags of each target.

all_targets=(linux-x86_64 windows-x86_64 linux-aarch64 macos-arm64 macos-x86_64)
zig_version=0.15.2
oldest_macos=11.0

# use_toolchain TARGET: installs its tools, and sets:
#   system, cpu          the two halves of the target's name
#   host                 the target as autoconf names it
#   CC, CXX, AR, RANLIB  each a single word
#   target_cflags        for the libraries and the program alike
#   target_ldflags       for the program
#   runtime_packages     the Debian packages whose code the compiler links in
#   toolchain_version    text that changes whenever the tools do
use_toolchain() {
    system=${1%%-*}
    cpu=${1#*-}
    # A multiplication fused with an addition would make pixels depend on the processor.
    target_cflags=(-ffp-contract=off -ffunction-sections -fdata-sections
        -fstack-protector-strong -D_FORTIFY_SOURCE=2)
    install_packages make cmake pkg-config dpkg-dev gperf python3 nasm xz-utils zip
    "use_${system}_toolchain"
}

# use_gcc SUFFIX: Debian's compilers for $host.
use_gcc() {
    CC=$host-gcc$1
    CXX=$host-g++$1
    AR=$host-ar
    RANLIB=$host-ranlib
    toolchain_version=$("$CC" --version && "$AR" --version && dpkg-query -W "${runtime_packages[@]}")
}

# The C library is glibc, as in the usual build: musl's malloc() and memcpy() are much slower, and
# its threads have small stacks.
use_linux_toolchain() {
    local architecture=amd64
    [[ $cpu == x86_64 ]] || architecture=arm64
    host=$cpu-linux-gnu
    if [[ $architecture == "$(dpkg --print-architecture)" ]]; then
        runtime_packages=(libc6-dev libgcc-12-dev)
        install_packages g++
    else
        runtime_packages=("libc6-dev-$architecture-cross" "libgcc-12-dev-$architecture-cross")
        install_packages "g++-${host/_/-}"
    fi
    use_gcc ""
    target_cflags+=(-fPIE -fstack-clash-protection -fno-asynchronous-unwind-tables -fno-unwind-tables)
    target_ldflags=(-static-pie -s "-Wl,--gc-sections,-z,relro,-z,now,-z,noexecstack")
}

use_windows_toolchain() {
    host=x86_64-w64-mingw32
    runtime_packages=(mingw-w64-common gcc-mingw-w64-base)
    install_packages {gcc,g++}-mingw-w64-x86-64-posix
    use_gcc -posix
    # Here gcc aligns the stack to 16 bytes only, yet spills AVX registers as if to 32.
    target_cflags+=("-Wa,-muse-unaligned-vector-move")
    # Threads get the stack that they have on Linux.
    target_ldflags=(-static -s "-Wl,--gc-sections,--no-insert-timestamp,--stack,8388608")
}

use_macos_toolchain() {
    local zig=$cache/zig-$zig_version tools=$cache/$system-$cpu/tools
    local architecture=${cpu/arm64/aarch64}
    # Zig would otherwise add debugging data, and checks for undefined behaviour.
    local options=(-target "$architecture-macos.$oldest_macos" -g0 -fno-sanitize=undefined)
    # zlib and libpng would take TARGET_OS_MAC for the Mac OS of the 1990s.
    options+=(-fno-define-target-os-macros)
    install_zig "$zig"
    host=$architecture-apple-darwin
    runtime_packages=()
    CC=$tools/cc
    CXX=$tools/c++
    AR=$tools/ar
    RANLIB=$tools/ranlib
    mkdir -p "$tools"
    write_zig_command "$CC" "$zig" cc "${options[@]}"
    write_zig_command "$CXX" "$zig" c++ "${options[@]}"
    write_zig_command "$AR" "$zig" ar
    write_zig_command "$RANLIB" "$zig" ranlib
    toolchain_version="zig $zig_version ${options[*]}"
    target_ldflags=(-s "-Wl,-dead_strip")
}

# install_zig FOLDER: the licence is copied last, and so marks a finished installation.
install_zig() {
    [[ ! -e $1/LICENSE ]] || return 0
    command -v micromamba >/dev/null ||
        fail "the macOS programs are built with zig, which micromamba fetches from conda-forge." \
            "Put micromamba on the PATH, or name other targets: scripts/release linux-x86_64"
    echo "Installing zig $zig_version"
    rm -rf "$1"
    CONDA_PKGS_DIRS=$1/packages micromamba create --quiet --yes --prefix "$1/environment" \
        --override-channels --channel conda-forge "zig=$zig_version"
    # Its licence is in the package, but is not among the files that get installed.
    find "$1/packages" -path '*/zig*/info/licenses/*' -name LICENSE -exec cp {} "$1" ';' -quit
    [[ -e $1/LICENSE ]] || fail "the package of zig holds no licence."
}

# write_zig_command FILE ZIG_FOLDER ARGUMENT...: build systems want each tool as one program.
write_zig_command() {
    cat >"$1" <<END
#!/bin/sh
export ZIG_GLOBAL_CACHE_DIR=$2/cache ZIG_LOCAL_CACHE_DIR=$2/cache
exec $2/environment/bin/zig ${*:3} "\$@"
END
    chmod +x "$1"
}
