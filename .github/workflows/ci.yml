name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        # The oldest that Fleet supports, and the newest.
        versions:
          - { node: 20, editor: 1.104.0 }
          - { node: latest, editor: stable }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      FLEET_TESTS: all
      FLEET_DESKTOP_EDITOR: ${{ matrix.versions.editor }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.versions.node }}
          cache: npm
      - uses: actions/setup-python@v6
        with:
          python-version: '3.12'
      # Without it, the tests of Fleet's pytest probe are skipped.
      - run: python -m pip install pytest
      - run: npm ci
      # Every runner has it. Without it, the tests of PowerShell's quoting would be skipped.
      - run: pwsh -Version
      # Ubuntu's AppArmor would keep bubblewrap from starting. macOS tests Seatbelt with the core.
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap gdb
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - if: runner.os == 'Linux'
        run: xvfb-run -a npm test
      # The browser tests drive code-server with Linux's keys. The core's in-host suite uses desktop VS Code on all three.
      - if: runner.os != 'Linux'
        run: npx vitest run --project core
      - name: A new user's journey through the package, in desktop VS Code
        if: ${{ !cancelled() }}
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a -s "-screen 0 1600x1000x24"' || '' }} npx vitest run --project editor journey
        env:
          FLEET_EDITOR: desktop
          FLEET_SCREENSHOTS: ${{ runner.temp }}/screenshots
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: journey-${{ matrix.os }}-${{ matrix.versions.editor }}
          path: ${{ runner.temp }}/screenshots
          if-no-files-found: ignore

  # Every package is made on Linux, because one made on Windows would lose ripgrep's permission to execute.
  package:
    strategy:
      matrix:
        os: [linux, darwin, win32]
        cpu: [x64, arm64]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      FLEET_TARGET: ${{ matrix.os }}-${{ matrix.cpu }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - name: Install and build
        run: npm ci
      - name: Swap in the target's ripgrep
        run: |
          version=$(node -p "require('./node_modules/@vscode/ripgrep/package.json').version")
          rm -rf node_modules/@vscode/ripgrep-*
          mkdir "node_modules/@vscode/ripgrep-$FLEET_TARGET"
          tar -xzf "$(npm pack --silent "@vscode/ripgrep-$FLEET_TARGET@$version")" --strip-components=1 -C "node_modules/@vscode/ripgrep-$FLEET_TARGET"
      - name: Package
        run: npm run package --ignore-scripts
      - name: Check that the target's ripgrep is inside
        run: unzip -l fleet-*.vsix "*/ripgrep-$FLEET_TARGET/bin/rg*"
      - uses: actions/upload-artifact@v7
        with:
          name: fleet-${{ env.FLEET_TARGET }}
          path: fleet-*.vsix
          if-no-files-found: error
