# shellcheck shell=bash
# Installs packages from Debian and conda-forge. Source this file; a second call installs nothing.

# Usage: install_debian_packages PACKAGE...
install_debian_packages() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing from Debian: ${missing[*]}" >&2
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Succeeds when micromamba is on the PATH, after installing it if this Debian release has it.
have_micromamba() {
  command -v micromamba >/dev/null && return
  apt-cache show micromamba &>/dev/null && install_debian_packages micromamba
}

# Usage: conda_forge_environment NAME PACKAGE...
# Prints the folder, in the user's cache, that holds these packages.
conda_forge_environment() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/warmsort/$1
  shift
  if [[ $(cat "$prefix/requested" 2>/dev/null) != "$*" ]]; then
    echo "Installing from conda-forge into $prefix: $*" >&2
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return
    echo "$*" >"$prefix/requested"
  fi
  echo "$prefix"
}
