# shellcheck shell=bash
# Set-up that ./run, ./test and benchmarks/run share. Everything but FFmpeg goes inside the checkout.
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
    export PATH="$ROOT/.venv/bin:$ROOT/.tools/mediamtx/bin:$PATH"
}

install_ffmpeg() {
    command -v ffmpeg >/dev/null && return
    if command -v apt-get >/dev/null; then
        local as_root=(env DEBIAN_FRONTEND=noninteractive)
        [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -y -qq --no-install-recommends ffmpeg >/dev/null
    elif command -v brew >/dev/null; then
        brew install ffmpeg
    else
        echo "Install ffmpeg, then run this again." >&2
        return 1
    fi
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
