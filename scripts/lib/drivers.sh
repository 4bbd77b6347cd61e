# shellcheck shell=bash disable=SC2154 # common.sh is sourced first.
# The OpenCL drivers that ndcl is tested on, by name: pocl, oclgrind, pocl7, intel and rusticl.
# scripts/setup installs the first two with --dev, and each of the others when it is named.

# driver_library NAME: prints what the driver's .icd file must hold, and fails if it is not installed.
driver_library() {
  case $1 in
    pocl) cat "$pocl_icd" ;;
    oclgrind) ls "$oclgrind_library" ;;
    pocl7 | intel) cat "$environments/$1"/etc/OpenCL/vendors/*.icd ;;
    rusticl) ls "$rusticl_root"/usr/lib/*/libRusticlOpenCL.so.1 ;;
    *) return 1 ;;
  esac 2>/dev/null
}

# Puts the compilers of scripts/setup gpu-compilers on the PATH, and fails if one is missing.
use_gpu_compilers() {
  local libraries=$environments/ocloc/usr/lib/x86_64-linux-gnu
  export PATH=$environments/ptxas/bin:$environments/ocloc/usr/bin:$PATH
  export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  have ptxas && have ocloc && [[ -z $(missing_compiler_packages) ]]
}

# Prints the Debian packages that those compilers need and the machine lacks.
missing_compiler_packages() {
  local package
  for package in clang-15 libclc-15 rocm-device-libs libigc1 libigdfcl1 libigdgmm12; do
    [[ $(dpkg-query --show -f "\${db:Status-Status}" "$package" 2>&1) == installed ]] || echo "$package"
  done
}

# use_drivers FOLDER [NAME...]: from now on, programs see these drivers and no others. Their .icd
# files go in FOLDER, an absolute path. Fails if one of them is not installed.
use_drivers() {
  local name
  export OCL_ICD_VENDORS=$1
  mkdir -p "$1"
  rm -f "$1"/*.icd
  for name in "${@:2}"; do
    driver_library "$name" >"$1/$name.icd" || return 1
    if [[ $name == intel ]]; then
      # It opens its compiler and TBB by their bare names.
      local folders=$environments/intel/lib/intel-ocl-cpu:$environments/intel/lib
      export LD_LIBRARY_PATH=$folders${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    fi
  done
}

# with_rusticl COMMAND...: runs a command that has rusticl's llvmpipe as a GPU. The driver needs
# Debian 13's glibc, and finds its built-in functions at a fixed path. So its libraries are laid over
# /usr/lib, in a mount namespace that only the command and its children see.
with_rusticl() {
  # shellcheck disable=SC2016 # The inner shell expands them.
  RUSTICL_ENABLE=llvmpipe RUSTICL_DEVICE_TYPE=gpu unshare --map-root-user --mount sh -c \
    'mount -t overlay overlay -o "lowerdir=$0/usr/lib:/usr/lib" /usr/lib && exec "$@"' \
    "$rusticl_root" "$@"
}
