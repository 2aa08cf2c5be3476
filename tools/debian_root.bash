# shellcheck shell=bash
# Minimal Debian systems in a folder, for checks that must not rely on this machine's packages.
# They need root.

# make_root FOLDER: the release in $SUITE, from the mirror in $MIRROR or debootstrap's own.
make_root() {
    install_packages debootstrap
    echo "== Making a minimal Debian in $1"
    mkdir -p "$1"
    debootstrap --variant=minbase "${SUITE:-bookworm}" "$1" ${MIRROR:+"$MIRROR"} >/dev/null
    # The way that this machine reaches its mirrors, such as a proxy.
    apt-config dump Acquire >"$1/etc/apt/apt.conf.d/50host"
    echo "127.0.0.1 localhost" >"$1/etc/hosts" # an installer would write this
    echo force-unsafe-io >"$1/etc/dpkg/dpkg.cfg.d/throwaway"
}

# copy_checkout FOLDER: the files that git tracks, as they are now, become /tmrender there.
copy_checkout() {
    rm -rf "${1:?}/tmrender"
    mkdir "$1/tmrender"
    git ls-files -z | tar --create --null --files-from - | tar --extract --directory "$1/tmrender"
}

# in_root FOLDER COMMANDS: runs them in /tmrender with a bare environment. The mounts are private,
# so they end with the commands and the folder is safe to remove.
in_root() {
    unshare --mount --pid --fork --kill-child --mount-proc=/proc --root="$1" --wd=/tmrender \
        env -i HOME=/root PATH=/usr/sbin:/usr/bin:/sbin:/bin \
        bash -euc "mount -t devpts -o newinstance,ptmxmode=666 devpts /dev/pts
            mount -t sysfs -o ro sysfs /sys; $2"
}
