# A tag such as v0.1.0 publishes an archive for each system: one self-contained program, and the licences.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  licences:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: |
          rustup update stable --no-self-update
          rustup default stable
          python3 scripts/notices.py > THIRD-PARTY-NOTICES.txt
      - uses: actions/upload-artifact@v4
        with:
          name: licences
          path: |
            LICENSE-*
            THIRD-PARTY-NOTICES.txt

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: |
          rustup update stable --no-self-update
          rustup default stable
          scripts/build-web
      - uses: actions/upload-artifact@v4
        with:
          name: web-app
          path: target/web/app

  build:
    needs: [licences, web]
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-latest
          - os: macos-latest
          # A binary asks for the glibc that it was built with, so this is the oldest Linux that it runs on.
          - os: ubuntu-latest
            container: ubuntu:22.04
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - if: matrix.container
        run: |
          apt-get update -qq
          apt-get install -y -qq ca-certificates curl git
          curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: licences
          path: package
      - uses: actions/download-artifact@v4
        with:
          name: web-app
          path: web-app
      # `github.workspace` is wrong inside a container.
      - run: echo "SWARD_WEB_APP=$GITHUB_WORKSPACE/web-app" >> "$GITHUB_ENV"
      - run: rustup toolchain install stable --profile minimal --no-self-update && rustup default stable && mkdir dist

      - if: runner.os == 'Windows'
        env:
          # Students' laptops may lack the Visual C++ runtime.
          RUSTFLAGS: -C target-feature=+crt-static
          DXC: https://raw.githubusercontent.com/microsoft/DirectXShaderCompiler/v1.8.2502
        run: |
          choco install nasm --no-progress
          PATH="$PATH:/c/Program Files/NASM" cargo build --release --locked --features devices,static-dxc
          target/release/sward.exe check
          cp target/release/sward.exe package
          # The crate that brings DXC leaves its licences out.
          curl -sSf "$DXC/LICENSE.TXT" "$DXC/ThirdPartyNotices.txt" > package/DXC-NOTICES.txt
          cd package
          7z a ../dist/sward-windows-x86_64.zip .

      - if: runner.os == 'macOS'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --release --locked --features devices --target aarch64-apple-darwin --target x86_64-apple-darwin
          lipo -create -output package/sward target/*-apple-darwin/release/sward
          codesign --force --sign - package/sward
          package/sward check
          zip -j dist/sward-macos.zip package/*

      - if: runner.os == 'Linux'
        run: |
          scripts/setup run
          cargo build --release --locked --features devices
          target/release/sward check
          cp target/release/sward package
          cd package
          tar -czf ../dist/sward-linux-x86_64.tar.gz -- *

      - uses: actions/upload-artifact@v4
        with:
          name: sward-${{ runner.os }}
          path: dist/*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: sward-*
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
