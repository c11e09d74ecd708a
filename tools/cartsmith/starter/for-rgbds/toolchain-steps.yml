- name: Install RGBDS
  env:
    VERSION: v1.0.3
    SHA256: 280a52061a0c516999bee75ac357628d6d50784309e0486cef25f7460e6f330b
  run: |
    mkdir "$RUNNER_TEMP/rgbds"
    cd "$RUNNER_TEMP/rgbds"
    archive=rgbds-linux-x86_64.tar.xz
    curl -fsSLO --retry 3 "https://github.com/gbdev/rgbds/releases/download/$VERSION/$archive"
    echo "$SHA256  $archive" | sha256sum --check
    tar -xf "$archive"
    pwd >> "$GITHUB_PATH"
