# shellcheck shell=bash
# Set-up that ./run, ./test and benchmarks/run share. What apt or Homebrew lacks goes inside the checkout.
ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
MEDIAMTX_RELEASE=v1.17.1

# install_afoot EXTRAS: again only when pyproject.toml has changed.
install_afoot() {
    local stamp="$ROOT/.venv/installed$1"
    if ! cmp -s "$ROOT/pyproject.toml" "$stamp"; then
        echo "Installing Afoot into $ROOT/.venv" >&2
        python3 -m venv "$ROOT/.venv"
        "$ROOT/.venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$ROOT$1" >&2
        cp "$ROOT/pyproject.toml" "$stamp"
    fi
    export PATH="$ROOT/.venv/bin:$ROOT/.tools/mediamtx/bin:$PATH:/usr/sbin"
}

install_servers() {
    install_programs ffmpeg mosquitto prometheus chromium rabbitmq-server
    install_mediamtx
    [ "$(uname)" != Linux ] || install_programs strace
    install_ros
    # Debian's RabbitMQ is 3.10. Where conda-forge is at hand, the tests run version 4 too.
    if command -v micromamba >/dev/null && [ ! -d "$ROOT/.tools/rabbitmq/lib" ]; then
        micromamba create --yes --quiet --prefix "$ROOT/.tools/rabbitmq" --channel conda-forge 'rabbitmq-server>=4'
    fi
}

install_programs() {
    local program missing=()
    for program in "$@"; do
        command -v "$program" >/dev/null || missing+=("$program")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if command -v apt-get >/dev/null; then
        apt_install fonts-dejavu-core "${missing[@]}"
    elif command -v brew >/dev/null; then
        brew install "${missing[@]/rabbitmq-server/rabbitmq}"
    else
        echo "Install ${missing[*]}, then run this again." >&2
        return 1
    fi
}

apt_install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive RUNLEVEL=1)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    [ -n "${APT_UPDATED:-}" ] || "${as_root[@]}" apt-get update -qq
    APT_UPDATED=1
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Debian's ROS 1, unless another is sourced. Where there is none to be had, the bridge's test skips.
install_ros() {
    local packages=(
        catkin cmake g++ make python3-pil python3-roslaunch python3-rospy python3-sensor-msgs python3-std-srvs
        ros-message-generation
    )
    [[ "$(command -v roslaunch)" =~ ^(/usr)?(/bin/roslaunch)?$ ]] && command -v apt-get >/dev/null || return 0
    dpkg --status "${packages[@]}" >/dev/null 2>&1 && return
    apt_install "${packages[@]}" || echo "ROS 1 could not be installed; see docs/ros.md." >&2
}

# From conda-forge where micromamba is present, else from its makers' release.
install_mediamtx() {
    command -v mediamtx >/dev/null && return
    local folder="$ROOT/.tools/mediamtx" system
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$folder" --channel conda-forge mediamtx
    else
        system="$(uname -sm | tr 'A-Z ' 'a-z_' | sed 's/x86_64/amd64/; s/aarch64/arm64/')"
        mkdir -p "$folder/bin"
        curl --fail --location --silent --show-error \
            "https://github.com/bluenviron/mediamtx/releases/download/$MEDIAMTX_RELEASE/mediamtx_${MEDIAMTX_RELEASE}_$system.tar.gz" |
            tar -xz -C "$folder/bin" mediamtx
    fi
}
