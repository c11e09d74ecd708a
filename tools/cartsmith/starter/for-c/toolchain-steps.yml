# Without this, a download that fails would leave the build to SDCC.
- run: cartsmith toolchain install gbdk
