# shellcheck shell=bash
# Installs Debian or Ubuntu packages for the scripts beside this file. What scripts/quickstart calls
# also serves macOS, and so must work in bash 3.2.

# install_packages NAME...: installs those that are missing, through sudo if need be.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here, so I assume the equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may hold all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# download FILE URL: unless the file is there already.
download() {
    [[ ! -e $1 ]] || return 0
    curl --fail --silent --show-error --location --create-dirs --output "$1.part" "$2"
    mv "$1.part" "$1"
}

# Homebrew has neither stb nor Leaflet, so they are fetched. The commits are stb's of July 2024, and
# Leaflet 1.7.1, which is Debian's version.
install_homebrew_packages() {
    local stb=https://raw.githubusercontent.com/nothings/stb/f75e8d1cad7d90d72ef7a4661f1b994ef78b4e31
    local leaflet=https://raw.githubusercontent.com/Leaflet/Leaflet/bd88f73e8ddb90eb945a28bc1de9eb07f7386118
    local package
    if ! command -v brew >/dev/null; then
        echo "Building on macOS needs Homebrew: https://brew.sh" >&2
        return 1
    fi
    for package in $(make --silent --no-print-directory print-packages); do
        brew list "$package" >/dev/null 2>&1 || brew install "$package"
    done
    download build/downloads/stb/stb_image.h "$stb/stb_image.h"
    download build/downloads/stb/stb_image_write.h "$stb/stb_image_write.h"
    download build/downloads/leaflet/leaflet.min.js "$leaflet/dist/leaflet.js"
    download build/downloads/leaflet/leaflet.css "$leaflet/dist/leaflet.css"
    download build/downloads/leaflet/LICENSE "$leaflet/LICENSE"
}

# The compiler, the libraries that the Makefile names, and librsvg, which is loaded on demand.
install_build_packages() {
    local libraries
    if [[ $(uname -s) == Darwin ]]; then
        install_homebrew_packages
        return
    fi
    install_packages make gcc libc6-dev
    read -ra libraries < <(make --silent --no-print-directory print-packages)
    install_packages "${libraries[@]}" librsvg2-2
}
