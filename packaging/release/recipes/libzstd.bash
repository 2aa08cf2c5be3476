# shellcheck shell=bash disable=SC2034,SC2154 # libraries.bash runs this.
needs=()
licences=(LICENSE)

# Decompression only. Debian's build also reads the formats from before 1.0, which Tiled never wrote.
build() {
    local assembly=()
    if [[ $cpu == x86_64 && $system != windows ]]; then
        assembly=(lib/decompress/*.S)
    fi
    compile_archive zstd -O3 -DZSTD_LEGACY_SUPPORT=0 -DZSTD_TRACE=0 -- \
        lib/common/*.c lib/decompress/*.c "${assembly[@]}"
    install_headers . lib/zstd.h lib/zstd_errors.h
    describe libzstd -lzstd
}
