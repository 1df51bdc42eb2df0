name: GitOps tools
on:
  schedule:
    - cron: "47 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - uses: actions/setup-go@v5
        with: {go-version-file: src/tools/go/drivers/go.mod, cache-dependency-path: src/tools/go/*/go.sum}
      - run: scripts/test-gitops --no-transfer-progress
