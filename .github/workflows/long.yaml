name: The long tier
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
  workflow_call:
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      # helmfile, Ansible, OpenTofu and Prometheus come from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: mvn --batch-mode --no-transfer-progress verify -Dlong
